"""`rarelab resample` and `rarelab evaluate` with SMOTE, as a script on imbalanced-learn.

Arguments: the command, the table, the output, and whether the table has a header (yes or no).
"""

import sys

import pandas as pd
from imblearn.over_sampling import SMOTE, SMOTENC
from sklearn.model_selection import train_test_split

command, table, output, header = sys.argv[1:]
X = pd.read_csv(table, header=0 if header == "yes" else None).rename(columns=str)
labels = X.pop(X.columns[-1])
y = labels == labels.value_counts().idxmin()
text = list(X.select_dtypes(exclude="number").columns)
X = X.astype(dict.fromkeys(text, "category"))
train, test, train_y, test_y = train_test_split(X, y, test_size=0.2, stratify=y, random_state=0)
sampler = SMOTENC(text, random_state=0) if text else SMOTE(random_state=0)

if command == "resample":
    new, new_y = sampler.fit_resample(train, train_y)
    new.assign(label=new_y).to_csv(output, index=False)
    test.assign(label=test_y).to_csv(f"{output}-test.csv", index=False)
else:
    from imblearn.pipeline import make_pipeline
    from sklearn import metrics
    from sklearn.base import clone
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.ensemble import HistGradientBoostingClassifier

    model = HistGradientBoostingClassifier(l2_regularization=1, early_stopping=False)
    folds = 5 if len(train) <= 20_000 else 3
    calibrated = CalibratedClassifierCV(make_pipeline(sampler, model), cv=folds, ensemble=False)
    for fitted in (clone(model).fit(train, train_y), calibrated.fit(train, train_y)):
        scores = fitted.predict_proba(test)[:, 1]
        for metric in (metrics.roc_auc_score, metrics.average_precision_score):
            print(metric(test_y, scores))
    print(metrics.brier_score_loss(test_y, scores), metrics.confusion_matrix(test_y, scores >= 0.5))
