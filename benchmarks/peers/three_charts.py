"""The floor for a page: three Plotly charts that follow a slider, with no model behind them.

It imports scikit-learn, as any app that could fit one must.
"""

import numpy as np
import plotly.graph_objects as go
import sklearn.ensemble  # noqa: F401
import streamlit as st

st.set_page_config(layout="wide")
k = st.sidebar.slider("Neighbours (k)", 1, 25, 5)
rng = np.random.default_rng(k)
x, y = rng.normal(size=(2, 2500))
steps = np.sort(rng.random((2, 200)))
figures = {
    "after": go.Scattergl(x=x, y=y, mode="markers"),
    "roc": go.Scatter(x=steps[0], y=steps[1]),
    "pr": go.Scatter(x=steps[0], y=1 - steps[1]),
}
for place, (key, trace) in zip(st.columns(3), figures.items(), strict=True):
    place.plotly_chart(go.Figure(trace), key=key)
