"""Trains the model of article() on the tuning pages, and writes it into the engine."""

import argparse
from array import array
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from streamhtml._article import model
from streamhtml._article.choice import Choice
from streamhtml._article.excerpt import write_excerpt
from streamhtml._article.measures import Measures
from streamhtml._article.scoring import CLEARLY_OUT, features_for_training
from streamhtml._article.words import Lexicon
from training.boosting import Stage
from training.dataset import FOLDER, split_pages
from training.examples import FOLDS, Example, Floats
from training.lexicon import learn_lexicon
from training.metrics import SCORES, Result, score

FIRST_TREES, FIRST_RATE = 80, 0.18
SECOND_TREES, SECOND_RATE = 200, 0.05


def read_examples(seed: int) -> list[Example]:
    whole = [example for example in map(Example.labelled, split_pages()[0]) if example.texts]
    rng = Random(seed)
    return whole + [short for example in whole if (short := example.shortened(rng))]


def measure(examples: list[Example]) -> dict[Example, Measures]:
    """Uses a lexicon that has not seen the page's site, as will be so for users' pages."""
    measures = {}
    for fold in range(FOLDS):
        lexicon = Lexicon(learn_lexicon([each for each in examples if each.fold != fold]))
        for each in examples:
            if each.fold == fold:
                measures[each] = each.reading.measure(each.outline(lexicon), lexicon)
    return measures


def features(example: Example, measures: Measures, early: Floats | None) -> NDArray[np.uint8]:
    rows = features_for_training(measures, None if early is None else array("f", early))
    return np.frombuffer(rows, np.uint8).reshape(len(example.texts), -1)


def fit_stages(
    measures: dict[Example, Measures], seed: int
) -> tuple[Stage, Stage, dict[Example, Floats]]:
    """Also returns the first's cross-validated probabilities, which the second learns from."""
    first = Stage(
        {each: features(each, measures[each], None) for each in measures},
        {each: each.weights for each in measures},
        FIRST_TREES,
        learning_rate=FIRST_RATE,
        seed=seed,
    )
    early = first.cross_validate()
    second = Stage(
        {each: features(each, measures[each], early[each]) for each in measures},
        {each: each.weights * (early[each] >= CLEARLY_OUT) for each in measures},
        SECOND_TREES,
        learning_rate=SECOND_RATE,
        seed=seed,
    )
    return first, second, early


def result_of(example: Example, measures: Measures, probabilities: Floats) -> Result:
    has_scripts = example.reading.declared.tags.has_scripts
    choice = Choice(measures, array("f", probabilities), has_scripts)
    return Result(write_excerpt(choice, False, False)[0])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--cross-validate",
        action="store_true",
        help="write nothing, and print the scores of the text on the tuning pages, split by site",
    )
    arguments = parser.parse_args()
    if not FOLDER.is_dir():
        parser.error(f"there are no labelled pages in {FOLDER}; set STREAMHTML_DATA")
    examples = read_examples(arguments.seed)
    measures = measure(examples)
    first, second, early = fit_stages(measures, arguments.seed)
    if arguments.cross_validate:
        results = {}
        for each, late in second.cross_validate().items():
            final = np.where(early[each] < CLEARLY_OUT, early[each], late)
            if not each.is_shortened:
                results[each.page] = result_of(each, measures[each], final)
        scores = score(results)
        for name in filter(scores.__contains__, list(SCORES)[:3]):
            print(f"{name}: {scores[name]:.4f}")
        return
    path = Path(model.__file__).with_name(model.FILE_NAME)
    path.write_bytes(model.pack(first.fit(), second.fit(), learn_lexicon(examples)))
    print(f"Wrote {path.stat().st_size:,} bytes to {path}")


if __name__ == "__main__":
    main()
