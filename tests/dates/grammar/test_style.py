import pytest

from clintime.dates.grammar.style import proven_orders


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("Seen 25/04/2020 and 03/05/2020.", {"dmy"}),
        ("Seen 4/25/20.", {"mdy"}),
        ("Seen 25.04.2020, and again 04-26-2020.", {"dmy", "mdy"}),
        ("Cough since 25/4.", {"dmy"}),
        ("Seen 03/05/2020, on 2020-04-25 and on 25 April.", set()),
        ("MRN 25-04-77. Account no. 731-25-04-2018.", set()),
        ("BP 120/80, MMSE 12/30, GCS 3/15, vision 6/18.", set()),
        ("Seen 4/25/2020. MRN: 25-04-77.", {"mdy"}),
    ],
)
def test_only_real_dates_prove_an_order(text, orders):
    assert proven_orders(text) == orders
