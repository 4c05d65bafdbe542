"""The Playground as a plain Streamlit script on imbalanced-learn, drawing every point.

It has the same model and the same charts. What does not depend on k is cached.
"""

import os

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from imblearn.over_sampling import SMOTE
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import train_test_split


def scores_after_fitting(X, y, test):
    model = HistGradientBoostingClassifier(l2_regularization=1, early_stopping=False)
    return model.fit(X, y).predict_proba(test)[:, 1]


@st.cache_resource
def prepare():
    X = pd.read_csv(os.environ["TABLE"])
    y = X.pop("Class")
    train, test, train_y, test_y = train_test_split(X, y, test_size=0.2, stratify=y, random_state=0)
    baseline = scores_after_fitting(train, train_y, test)
    return train, test, train_y, test_y, baseline, PCA(2).fit(train)


def scatter(points, labels):
    sides = (points[labels == label] for label in (0, 1))
    return go.Figure([go.Scattergl(x=p[:, 0], y=p[:, 1], mode="markers") for p in sides])


st.set_page_config(layout="wide")
k = st.sidebar.slider("Neighbours (k)", 1, 25, 5)
train, test, train_y, test_y, baseline, pca = prepare()
X, y = SMOTE(k_neighbors=k, random_state=0).fit_resample(train, train_y)
left, right = st.columns(2)
left.plotly_chart(scatter(pca.transform(train), train_y), key="before")
right.plotly_chart(scatter(pca.transform(X), y), key="after")

sides = (baseline, scores_after_fitting(X, y, test))
rocs = (metrics.roc_curve(test_y, scores) for scores in sides)
left.plotly_chart(go.Figure([go.Scatter(x=c[0], y=c[1]) for c in rocs]), key="roc")
curves = (metrics.precision_recall_curve(test_y, scores) for scores in sides)
right.plotly_chart(go.Figure([go.Scatter(x=c[1], y=c[0]) for c in curves]), key="pr")
for number, (place, scores) in enumerate(zip((left, right), sides, strict=True)):
    matrix = metrics.confusion_matrix(test_y, scores >= 0.5)
    place.plotly_chart(go.Figure(go.Heatmap(z=matrix)), key=f"matrix_{number}")
