# Lesson 12's fits and figures in plain scikit-learn, with no screening and no other readings.
# papermill supplies data_path and target.
# ruff: noqa: F821
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn import ensemble, linear_model, metrics, model_selection
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

from trainwell import logistic_strength

X = pd.read_csv(data_path)
y = X.pop(target)
classify = y.dtype.kind != "f"
y = pd.factorize(y)[0] if classify else y.to_numpy()
X, X_test, y, y_test = model_selection.train_test_split(X, y, test_size=0.2, random_state=0)
sample, y_sample = X[:40_000], y[:40_000]  # the lesson cross-validates on no more
numbers = list(X.select_dtypes("number"))
text = [name for name in X if name not in numbers]
plt.hist(y)
plt.show()

scale = make_pipeline(SimpleImputer(add_indicator=True), StandardScaler())
prepare = make_column_transformer((scale, numbers), (OneHotEncoder(handle_unknown="ignore"), text))
strengths = 0.8 * len(sample) * np.logspace(-5, 1, 7)
if classify:
    linear, loss = linear_model.LogisticRegression(max_iter=2000), "neg_log_loss"
    grid = [{f"linear__{k}": [v] for k, v in logistic_strength(s).items()} for s in strengths]
    trees, score = ensemble.HistGradientBoostingClassifier(), metrics.balanced_accuracy_score
else:
    linear, loss = linear_model.Ridge(), "neg_mean_squared_error"
    grid = {"linear__alpha": strengths / 2}
    trees, score = ensemble.HistGradientBoostingRegressor(), metrics.r2_score
pipeline = Pipeline([("prepare", prepare), ("linear", linear)])
search = model_selection.GridSearchCV(pipeline, grid, scoring=loss, refit=False)
plt.plot(search.fit(sample, y_sample).cv_results_["mean_test_score"])
plt.show()

pipeline.set_params(**search.best_params_)
sizes, *curves = model_selection.learning_curve(
    pipeline, sample, y_sample, train_sizes=[0.125, 0.25, 0.5, 1.0]
)
plt.plot(sizes, np.mean(curves, axis=2).T)
plt.show()

codes = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
boosting = make_pipeline(make_column_transformer((codes, text), remainder="passthrough"), trees)
print(model_selection.cross_val_score(boosting, sample, y_sample).mean())

y_hat = pipeline.fit(X, y).predict(X_test)
plt.plot(y_hat[:3000], (y_test - y_hat)[:3000], "o")
plt.show()
redraws = (np.random.default_rng(n).integers(len(y_test), size=len(y_test)) for n in range(500))
plt.hist([score(y_test[rows], y_hat[rows]) for rows in redraws])
plt.show()
plt.plot(np.sort(pipeline[-1].coef_.ravel())[-10:], "o")
plt.show()
