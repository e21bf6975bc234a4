"""The classifiers that a campaign can choose between, by name."""

from mlcore.model import baselines
from mlcore.model.examples import Examples, Predictions

DEFAULT_MODEL = "default"
MODELS: tuple[str, ...] = (DEFAULT_MODEL, *baselines.NAMES)


def predict_with(name: str, examples: Examples) -> Predictions:
    # Imported here, because web processes read `MODELS` and do without scikit-learn.
    from mlcore.model.classifier import classify

    if name not in MODELS:
        raise ValueError(f'There is no model "{name}". Choose one of: {", ".join(MODELS)}.')
    return classify(examples) if name == DEFAULT_MODEL else baselines.predict(name, examples)
