"""Whole games of a bot against the computer under a simulated camera: are the scores right?"""

import click

from companion.cli.options import game_argument, set_option
from companion.games.game import IllegalMove
from tests.match.opposite import Opposite, with_computers


@click.command()
@game_argument
@set_option
@click.option("--players", default=2)
@click.option("--seed", default=1)
@click.option("--games", default=10)
@click.option("--untidy", is_flag=True, help="A family's hands, seen from the side.")
def main(game: str, options: dict[str, str], players: int, seed: int, games: int, untidy: bool) -> None:
    for number in range(seed, seed + games):
        bot = Opposite(with_computers(game, players, options), number, mislays=0.15, untidy=untidy)
        try:
            bot.play().wait(10.0)
        except (AssertionError, IllegalMove) as error:
            # The bot knows no way on once the referee's game is another than its own.
            print(f"{number}: stuck. {error}", flush=True)
            continue
        ledger, true = bot.match.ledger, bot.coach.rules.scores(bot.world.state)
        unaided = ledger.scores == true
        bot.count_at_the_end()
        outcome = "exact" if unaided else "exact after the last count" if ledger.scores == true else "WRONG"
        print(f"{number}: {outcome}, {sum(entry.is_foul for entry in ledger.entries)} fouls", flush=True)


if __name__ == "__main__":
    main()
