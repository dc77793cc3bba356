import pytest

import clintime
from clintime.corpora.splits import of_split
from clintime.corpora.timeline_labels import gold_timings, read_timeline_labels, timeline_notes
from clintime.document.document import Document
from clintime.document.note import Event, Note
from clintime.evaluation.measures.model_scores import score_pairs
from clintime.formats.markup.reader import read_markup
from clintime.problems import Repairs
from clintime.time.minutes import DAY
from clintime.timelines.baselines.constant import Constant
from clintime.timelines.baselines.narrative import Narrative
from clintime.timelines.baselines.nearest_date import NearestDate
from clintime.timelines.baselines.params import ConstantParams, NearestDateParams
from clintime.timelines.training import blind, predict_saved

TEXT = (
    "Admitted: 2020-03-02\nDischarged: 2020-03-09\n\nHISTORY: She had a stroke in 2011. She has a cough.\n\n"
    "COURSE: She underwent colectomy on 3/4. On POD 2 she had a fever. Cultures were drawn.\n\nPLAN: Aspirin."
)


@pytest.fixture(scope="module")
def notes(repository):
    return [read_markup(path) for path in sorted((repository / "data/sample/train").glob("*.note"))[:5]]


def spans(text, *words):
    return [(text.index(word), text.index(word) + len(word)) for word in words]


def days(result):
    return {event.text: event.start.mode // DAY for event in result.events}


def test_nearest_date_uses_the_sentence_then_the_last_date_then_the_section():
    events = spans(TEXT, "stroke", "cough", "colectomy", "fever", "Cultures", "Aspirin")
    placed = days(clintime.load("nearest-date").timeline(TEXT, events=events))
    assert placed.pop("stroke") < -8 * 365
    assert placed == {"cough": 0, "colectomy": 2, "fever": 4, "Cultures": 4, "Aspirin": 7}


def test_constant_puts_everything_at_admission():
    result = clintime.load("constant").timeline(TEXT)
    assert set(days(result).values()) == {0}
    assert len({event.duration for event in result.events}) == 1


def test_on_the_papers_labels_a_constant_matches_its_best_duration_scores(mirror):
    labels = read_timeline_labels(mirror / "timeline-annotations/data/tsv", Repairs())
    textless = [
        Note(
            name,
            "",
            origin="2000-01-01T00:00",
            events=tuple(Event(event, (0, 0), "") for event in gold_timings(labels, name, "published")),
        )
        for name in labels.train | labels.test
    ]
    notes = timeline_notes(textless, labels, "published", set(), Repairs())
    model = Constant.fit(of_split(notes, "train", "dev"), ConstantParams())
    scores = score_pairs([(model.predict(note, Document(note)), note) for note in of_split(notes, "test")], "published")
    # Table IV's best are 47 and 97.
    assert (scores["overlap"]["duration"], scores["inclusion"]["duration"]) == pytest.approx((0.475, 0.972), abs=0.002)


def test_an_undated_note_counts_from_admission():
    text = "HISTORY: Cough began three days prior to admission. HOSPITAL COURSE: On hospital day 3 she had a fever."
    result = clintime.load().timeline(text, events=spans(text, "Cough", "fever"))
    assert (result.origin, [event.start.mode for event in result.events]) == (None, [-3 * DAY, 2 * DAY])


def test_an_operation_that_is_not_among_the_given_events_gives_way_to_its_date():
    result = clintime.load().timeline(TEXT, events=spans(TEXT, "fever"))
    by_text = {timex.text: timex for timex in result.timexes}
    assert [event.text for event in result.events] == ["fever"]
    assert (by_text["POD 2"].anchor, by_text["POD 2"].offset) == (by_text["3/4"].id, "P2D")


@pytest.mark.parametrize(("model", "params"), [(Constant, ConstantParams()), (NearestDate, NearestDateParams())])
def test_a_baseline_survives_saving_and_keeps_its_bounds_in_order(notes, tmp_path, model, params):
    fitted = model.fit(notes, params)
    fitted.save(tmp_path)
    assert model.load(tmp_path) == fitted
    for event in predict_saved(fitted, blind(notes[0])).events:
        assert (event.start.is_ordered, event.duration.is_ordered, event.end.is_ordered) == (True, True, True)
        assert event.end.mode == event.start.mode + event.duration.mode


def test_narrative_goes_on_from_the_last_day_told_and_keeps_the_order_of_the_text(notes, tmp_path):
    text = (
        "Case presentation\n\nA 58-year-old man presented with fever. He had gout two years ago. Cultures were drawn. "
        "On day 5 he had a rash. Gentamicin was added."
    )
    Narrative.fit(notes).save(tmp_path)
    assert Narrative.load(tmp_path) == Narrative.fit(notes)
    words = ("gout", "fever", "Cultures", "rash", "Gentamicin")
    for model in (tmp_path, "narrative"):
        result = clintime.load(model).timeline(text, events=spans(text, *words))
        starts = [event.start.mode for event in result.events]
        assert starts == sorted(set(starts))
        assert [round(start / DAY) for start in starts[1:]] == [0, 0, 4, 4]


@pytest.mark.parametrize("model", ["narrative", "nearest-date", "constant"])
def test_a_baseline_places_the_events_that_joint_finds(model):
    found, placed = (clintime.load(name).timeline(TEXT).events for name in ("joint", model))
    assert [(event.span, event.type, event.is_fact) for event in placed] == [
        (event.span, event.type, event.is_fact) for event in found
    ]
    assert {event.stated for event in placed} == {None}
