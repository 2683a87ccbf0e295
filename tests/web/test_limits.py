from web.limits import REMEMBERED_CALLERS, Allowance, Rate


def allowance():
    now = [0.0]
    return Allowance(Rate(burst=3, per_s=0.5), lambda: now[0]), now


def test_a_burst_is_allowed_and_then_the_rate():
    bucket, now = allowance()
    assert [bucket.take("a") for _ in range(4)] == [True, True, True, False]
    now[0] += 2
    assert [bucket.take("a") for _ in range(2)] == [True, False]


def test_a_long_rest_earns_no_more_than_one_burst():
    bucket, now = allowance()
    bucket.take("a")
    now[0] += 10_000
    assert sum(bucket.take("a") for _ in range(10)) == 3


def test_one_caller_does_not_use_up_another():
    bucket, _ = allowance()
    assert sum(bucket.take("a") for _ in range(10)) == 3
    assert bucket.take("b")


def test_only_so_many_callers_are_remembered():
    bucket, _ = allowance()
    assert sum(bucket.take("a") for _ in range(10)) == 3
    for caller in range(REMEMBERED_CALLERS):
        bucket.take(str(caller))
    assert bucket.take("a")
