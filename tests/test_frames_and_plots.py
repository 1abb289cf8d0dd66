"""`trace.frame` and `trace.plot`: the trace's own numbers, under the right labels."""

import numpy as np
import pytest
import torch

import transformer
from tests import hub, readers
from transformer.families.names import ASSETS

CROSS = "decoder.5.cross.weights"


@pytest.fixture(scope="module")
def trace(zh_en):
    return zh_en.run("妈妈看看我。", target="Mom, Mom sees 3 1 2.")


def test_a_table_has_a_row_for_each_head_and_query_and_keeps_repeated_tokens(trace):
    table = trace.frame(CROSS)
    assert list(table.columns) == list("妈妈看看我。")
    assert table.index.names == ["head", "query"] and table.columns.name == "key"
    assert list(table.loc[3].index) == trace.target
    assert np.array_equal(table.loc[3], trace[CROSS][3])


def test_positions_tell_repeated_tokens_apart(trace):
    table = trace.frame(CROSS, positions=True)
    assert table.index.is_unique and table.columns.is_unique
    assert table.loc[(2, 3, "Mom"), (1, "妈")] == trace[CROSS][2, 3, 1].item()


def test_changing_a_table_leaves_the_trace_alone(trace):
    table = trace.frame("encoder.input")
    table.iloc[:] = 0
    assert trace["encoder.input"].any()


def test_cross_attentions_keys_are_the_sources_and_its_queries_the_targets(trace):
    for point, tokens in zip("qkv", (trace.target, trace.source, trace.source), strict=True):
        assert list(trace.frame(f"decoder.0.cross.{point}").loc[0].index) == tokens


def test_scores_are_labelled_by_the_vocabulary(zh_en):
    trace = zh_en.run("我喜欢猫。")
    assert list(trace.frame("probabilities").idxmax(axis=1)) == trace.predicted
    drawn = trace.plot("probabilities")
    assert [drawn.layout.xaxis.ticktext[at] for at in drawn.data[0].z.argmax(1)][:4] == [
        *("I", "like", "cats", ".")
    ]


@pytest.mark.parametrize("name", ["experts", hub.BERT, hub.QWEN2, hub.QWEN3, hub.T5])
def test_every_point_of_every_family_has_a_table_and_a_figure(published, name):
    trace = transformer.load(published / name if "/" in name else name).run("the cat 1 2")
    for point in {point.replace(f".{n}.", ".0.") for point in trace for n in range(12)}:
        if point.count(".") < 3 or ".0." in point:
            table, tensor = trace.frame(point), trace[point]
            if not point.endswith(".mask"):
                assert np.array_equal(table.to_numpy().reshape(tensor.shape), tensor), point
            assert trace.plot(point, head=0).data, point


def test_labels_and_pooled_vectors_have_tables_and_figures(tmp_path):
    folders = readers.make_readers(tmp_path)
    tagged, judged, embedded = (
        transformer.load(folders[name]).run("the cat")
        for name in ("tagger", "classifier", "embedder")
    )
    table = tagged.frame("probabilities")
    assert list(table.index) == tagged.source and list(table.columns) == [*readers.TAGS.values()]
    assert judged.frame("probabilities")["probabilities"].idxmax() == judged.output
    figure = judged.plot("probabilities")
    assert figure.layout.xaxis.ticktext[figure.data[0].y.argmax()] == judged.output
    assert np.array_equal(embedded.frame("pooled")["pooled"], embedded["pooled"])
    assert np.array_equal(embedded.plot("pooled").data[0].y, embedded["pooled"])


def test_an_images_points_are_labelled_by_patch_and_colour(published):
    trace = transformer.load(published / hub.VIT).run(ASSETS / "pictures" / "cat.jpg")
    assert list(trace.frame("encoder.patches").index) == trace.source[1:]
    assert np.array_equal(trace.frame("encoder.pixels").loc["G"], trace["encoder.pixels"][1])
    assert trace.frame("probabilities")["probabilities"].idxmax() == trace.output
    assert all(trace.plot(name).data for name in trace if ".1." not in name)


def test_a_figure_puts_tokens_on_positions_with_the_first_at_the_top_left(trace):
    figure = trace.plot(CROSS, head=4)
    x, y = figure.layout.xaxis, figure.layout.yaxis
    assert np.array_equal(figure.data[0].z, trace[CROSS][4])
    assert (x.tickvals, x.ticktext) == (tuple(range(6)), tuple("妈妈看看我。"))
    assert y.ticktext[0] == "&lt;s&gt;" and y.ticktext[-4:] == ("3", "1", "2", ".")
    assert (x.title.text, y.title.text, y.autorange) == ("Key", "Query", "reversed")
    assert (figure.layout.coloraxis.cmin, figure.layout.coloraxis.cmax) == (0, 1)


def test_signed_numbers_of_all_heads_share_a_scale_centred_on_zero(trace):
    figure, scores = trace.plot("encoder.2.self.scores"), trace["encoder.2.self.scores"]
    assert np.array_equal([heatmap.z for heatmap in figure.data], scores)
    assert -figure.layout.coloraxis.cmin == figure.layout.coloraxis.cmax == scores.abs().max()


def test_a_masked_cell_is_covered_unless_its_weight_leaks(zh_en, trace):
    name = "decoder.0.self.weights"
    _, cover = trace.plot(name, head=0).data
    assert np.array_equal(cover.z == 1, np.triu(np.ones(cover.z.shape), 1))
    leaking = zh_en.run("你好。", target="Hi.", edits={name: lambda x: torch.full_like(x, 0.3)})
    assert len(leaking.plot(name, head=0).data) == 1


@pytest.mark.parametrize(
    ("name", "head", "message"),
    [
        ("decoder.5.cross.weight", 0, f"nearest name is '{CROSS}'"),
        (["logits"], 0, "no point named"),
        (CROSS, 8, "from 0 to 7, not 8"),
        (CROSS, -1, "from 0 to 7, not -1"),
        (CROSS, "1", "not '1'"),
        ("encoder.input", 2, "has no heads"),
    ],
)
def test_a_wrong_name_or_head_is_explained(trace, name, head, message):
    with pytest.raises(transformer.InputError, match=message):
        trace.plot(name, head=head)
