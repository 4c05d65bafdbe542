import io

import numpy as np
import pandas as pd


def test_a_target_of_classes_leads_to_the_example_and_a_link_restores_the_view(visit):
    visitor = visit("rare_values")
    visitor.sees("which holds classes")
    visitor.click("Open the insurance losses example")
    visitor.sees("With SMOTE for regression, the error on the")
    visitor.sees("to every prediction")
    visitor.sees("Always the median")
    assert sum(len(trace["x"]) for trace in visitor.traces("predicted_method")) == 1000

    table = pd.read_csv(io.BytesIO(visitor.download("Download the resampled training rows")))
    made = table[table["rarelab_origin"] == "synthetic"]
    assert (table["rarelab_origin"] == "original").sum() == 4000
    assert made["loss"].nunique() > made["rarelab_row"].nunique()

    visitor.choose("Method", "Inverse-density weights")
    visitor.sees("kept every row, with weights")
    visit(visitor.page.url.split("/", 3)[3]).sees("With inverse-density weights, the error")


def test_an_upload_keeps_its_names_as_text_and_admits_how_few_rows_it_has(visit, tmp_path):
    rng, name = np.random.default_rng(0), "![x](u) <b>$a$"
    frame = pd.DataFrame({"=1+1": rng.normal(size=300), name: rng.lognormal(size=300)})
    frame.to_csv(tmp_path / "sizes.csv", index=False)
    visitor = visit("rare_values")
    visitor.upload(tmp_path / "sizes.csv")
    visitor.sees(f"How well is “{name}” predicted when it is above")
    visitor.sees("rare rows to test on, any difference may be luck")
    assert not any(url.endswith("/u") for url in visitor.requests)
    visitor.choose("Method", "No resampling")
    visitor.sees("Choose a method to see")
    assert "range_" not in visitor.page.url
