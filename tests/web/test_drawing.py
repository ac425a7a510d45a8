"""The layout of a word's paths."""

from hypothesis import given
from hypothesis import strategies as st

from tiad_rdf import Translation, Word
from tiad_rdf.web.pages.drawing import HEIGHT, draw


@given(
    st.lists(
        st.lists(st.lists(st.sampled_from(["a", "wwww", "語" * 40]), min_size=1, max_size=3)), min_size=1
    )
)
def test_boxes_stay_inside_the_drawing_and_apart(all_paths):
    rows = [
        Translation(
            Word("s", "", "en"),
            Word(str(number), "", "fr"),
            1,
            tuple(tuple(Word(form, "", "es") for form in path) for path in paths),
        )
        for number, paths in enumerate(all_paths)
    ]
    plan = draw(rows, 10)
    assert plan.omitted == max(sum(map(len, all_paths)) - 10, 0)
    for place, box in enumerate(plan.boxes):
        assert 0 <= box.x <= plan.width - box.width and HEIGHT / 2 <= box.y <= plan.height - HEIGHT / 2
        for other in plan.boxes[:place]:
            assert (
                abs(box.y - other.y) >= HEIGHT or box.x > other.x + other.width or other.x > box.x + box.width
            )
