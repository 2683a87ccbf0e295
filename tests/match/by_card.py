"""People who stop playing when the table asks, listen to the end, and answer with the printed cards alone."""

from dataclasses import replace
from random import Random

from companion.match.yes_or_no import is_yes_or_no
from companion.referee.referee import Press
from companion.simulation import trial
from companion.simulation.scoring.answers import true_answer
from companion.simulation.script import Script
from companion.simulation.stage import Stage
from companion.table.answer_cards import NO, YES
from companion.table.evidence import SECOND, Sighting
from companion.wording import Phrase, Words

SHOWN_ON = {"quanto": "seat1.catch", "bohnanza": "seat1.talers", "bubble-bomb": "seat1.points"}
FPS, WORDS_A_SECOND, MOST_CARDS = 4, 2.5, 100


def is_yes(prompt, question, action_id, picks):
    """The honest answer of somebody who wants this action with these picks."""
    if question and question.key == "referee.cards.then":
        parts = (is_yes(prompt, part, action_id, picks) for part in question.values.values())
        return next((answer for answer in parts if answer is not None), None)
    action = next(action for action in prompt.actions if action.id == action_id)
    values = question.values if isinstance(question, Phrase) else {}
    if "option" in values:
        return values["option"] == action.title
    for field in (field for field in action.fields if field.label == values.get("field")):
        if "choice" in values:
            return any(c.label == values["choice"] and c.value in picks[field.name] for c in field.choices)
        number = int(picks[field.name][0])
        return number > values["number"] if question.key.endswith("more-than") else number == values["number"]
    return None


def card_for(prompt, outlook, answer):
    """If the table has offered nothing, as it has seen no card yet, any card makes it begin."""
    yes = is_yes(prompt, outlook.card_question and outlook.card_question.text, *answer)
    if yes is None:
        yes = not is_yes_or_no(prompt) or answer[0] == prompt.actions[0].id
    return YES if yes else NO


class ByCard:
    def __init__(self, script, seed=0, *, flawless=False):
        self.script, self.match, self.seed = script, trial.new_match(script), seed
        self.stage = Stage(script, seed)
        self.camera = trial.by_geometry(self.stage, seed, flawless=flawless)
        self.played_s = self.now_s = 0.0
        self.dialogue, self.answered, self.cards = [], [], 0
        self._booms, self._open, self._unheard_words = sorted(script.booms), [], 0

    def play(self, afterwards_s=45, unseen_s=(0, 0)):
        """What they do between the two times in `unseen_s` is not seen at all."""
        while self.played_s < self.stage.seconds + afterwards_s and self.cards < MOST_CARDS:
            self.played_s += 1 / FPS
            if unseen_s[0] < self.played_s < unseen_s[1]:
                continue
            while self._booms and self._booms[0].at_s <= self.played_s:
                boom = self._booms.pop(0)
                at_s = boom.at_s + self.now_s + 1 / FPS - self.played_s
                self.match.press(Press(boom.seat, round(at_s * SECOND)))
            scene = self.stage.at(self.played_s)
            self._see(scene)
            if not scene.carried and round(self.played_s * FPS) % FPS == 0:
                self._answer(scene)
        return self

    def _answer(self, scene):
        while (prompt := self._question()) and self.cards < MOST_CARDS:
            answer = true_answer(prompt, self.match, self._script_until_now(), self.now_s)
            if answer is None:
                return
            self.give(answer, scene)

    def give(self, answer, scene):
        """One answer to the open question, however many cards that takes."""
        prompt = self._question()
        self.answered.append(prompt.code)
        while self._question() == prompt and self.cards < MOST_CARDS:
            self._listen()
            for _ in range(round(FPS * (1 + self._unheard_words / WORDS_A_SECOND))):
                self._see(scene)
            self._unheard_words = 0
            if self._question() == prompt:
                self._show(card_for(prompt, self.match.outlook(), answer), scene)
        self._listen()

    def _question(self):
        prompts = self.match.outlook().prompts
        return next((each for each in prompts if each.kind == "question" or each.code == "game-over"), None)

    def _script_until_now(self):
        """With its times moved on by the time spent on answers."""
        script, by_s = self.script, self.now_s - self.played_s

        def moved(spans):
            return [each._replace(start_s=each.start_s + by_s, end_s=each.end_s + by_s) for each in spans]

        return replace(
            script, played=moved(script.played), fouls=moved(script.fouls), ended_s=script.ended_s + by_s
        )

    def _show(self, card, scene):
        self.cards += 1
        self.dialogue.append(f"> {card}")
        script = Script(self.script.setup, Random(0), edition=self.script.edition)
        script.show(1, card, SHOWN_ON[script.setup.game])
        stage = Stage(script, self.seed)
        for frame in range(round(script.now_s * FPS) + 1):
            shown = stage.at(frame / FPS)
            more = {
                part: getattr(scene, part) + getattr(shown, part) for part in ("pieces", "arms", "carried")
            }
            self._see(replace(scene, **more))

    def _see(self, scene):
        self.now_s += 1 / FPS
        self.match.see(Sighting(round(self.now_s * SECOND), self.camera(scene, self.now_s)))

    def _listen(self):
        outlook = self.match.outlook()
        spoken = [prompt for prompt in outlook.prompts if prompt.kind == "question"]
        now = [each for each in (outlook.card_understood, *spoken, outlook.card_question) if each]
        new = [Words()(each.text) for each in now if each not in self._open]
        self._open, self.dialogue = now, self.dialogue + new
        self._unheard_words = sum(len(text.split()) for text in new) or self._unheard_words
