"""`spacy train` that shows its progress and goes on after a kill. It takes the same configs."""

import json
import sys
from collections import deque
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy import util
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.tokens import Doc, DocBin
from spacy.training.initialize import init_nlp
from spacy.training.loop import (
    create_before_to_disk_callback,
    create_evaluation_callback,
    create_train_batches,
    train_while_improving,
    update_meta,
)
from thinc.api import Config, fix_random_seed, require_gpu
from tqdm import tqdm

from ..files import replacing
from .resume import digest, resumable

_PROGRESS = "progress.json"


def train(config_path: Path, output: Path, overrides: dict[str, Any], gpu_id: int) -> None:
    """Write `output/model-best`. The optimizer's momentum is all that a resumed run loses."""
    if gpu_id >= 0:
        require_gpu(gpu_id)
    config = util.load_config(config_path, overrides=overrides, interpolate=False)
    inputs = digest(Path(path) for path in config.interpolate()["paths"].values() if path)
    with resumable(output, config=config.to_str(), inputs=inputs):
        last = output / "model-last"
        if last.exists():
            nlp, progress = util.load_model(last), json.loads((last / _PROGRESS).read_text())
        else:
            nlp = init_nlp(config, use_gpu=gpu_id)
            progress = {"step": 0, "best_step": 0, "best_score": float("-inf")}
        _run(nlp, output, progress)


def fit(config: Config) -> Language:
    """A short run, in memory: train to the last step, with no evaluation."""
    nlp = init_nlp(config)
    settings = _settings(nlp)
    deque(_steps(nlp, settings, 0, nlp.pipe_names[-1]), maxlen=0)
    return create_before_to_disk_callback(settings["before_to_disk"])(nlp)


def fit_docs(
    config_path: Path, train: Iterable[Doc], dev: Iterable[Doc], overrides: Mapping[str, Any]
) -> Language:
    """`fit`, for a config whose corpora are `paths.train` and `paths.dev`."""
    with TemporaryDirectory() as folder:
        paths = {f"paths.{part}": str(Path(folder, f"{part}.spacy")) for part in ("train", "dev")}
        for path, docs in zip(paths.values(), (train, dev), strict=True):
            DocBin(store_user_data=True, docs=docs).to_disk(path)
        config = util.load_config(config_path)
        # An override may replace a whole section, which `load_config` cannot.
        sections = {key: value for key, value in overrides.items() if isinstance(value, dict)}
        for key, section in sections.items():
            util.set_dot_to_object(config, key, section)
        values = {key: value for key, value in overrides.items() if key not in sections}
        return fit(util.load_config_from_str(config.to_str(interpolate=False), paths | values))


def _settings(nlp: Language) -> dict[str, Any]:
    """The [training] block, resolved, with the readers in place of their names."""
    config = nlp.config.interpolate()
    settings = util.registry.resolve(config["training"], schema=ConfigSchemaTraining)
    names = ["train_corpus", "dev_corpus"]
    readers = util.resolve_dot_names(config, [settings[name] for name in names])
    return {**settings, **dict(zip(names, readers, strict=True))}


def _steps(
    nlp: Language, settings: dict[str, Any], done: int, description: str
) -> Iterable[object]:
    """Yields after each update."""
    max_steps = settings["max_steps"] or None
    # The same seed deals the same batches, so a resumed run can skip those that it has had.
    fix_random_seed(settings["seed"])
    corpus, batcher = settings["train_corpus"], settings["batcher"]
    batches = create_train_batches(nlp, corpus, batcher, settings["max_epochs"])
    for _ in range(done):
        settings["optimizer"].step_schedules()
    steps = train_while_improving(
        nlp,
        settings["optimizer"],
        islice(batches, done, max_steps),
        lambda: (0.0, {}),
        dropout=settings["dropout"],
        eval_frequency=sys.maxsize,
        accumulate_gradient=settings["accumulate_gradient"],
        patience=0,
        max_steps=0,
        exclude=settings["frozen_components"],
        annotating_components=settings["annotating_components"],
        before_update=settings["before_update"],
    )
    return tqdm(steps, desc=description, unit="step", initial=done, total=max_steps)


def _run(nlp: Language, output: Path, progress: dict[str, Any]) -> None:
    settings = _settings(nlp)
    evaluate = create_evaluation_callback(nlp, settings["dev_corpus"], settings["score_weights"])
    before_to_disk = create_before_to_disk_callback(settings["before_to_disk"])

    def checkpoint(step: int) -> None:
        before_to_disk(nlp)
        score, scores = evaluate()
        tqdm.write(f"step {step}: dev score {score:.4f}")
        update_meta(settings, nlp, {"other_scores": scores, "losses": {}})
        progress["step"] = step
        if score > progress["best_score"]:
            progress.update(best_step=step, best_score=score)
            _save(nlp, output / "model-best", progress)
        _save(nlp, output / "model-last", progress)

    step = progress["step"]
    for _ in _steps(nlp, settings, step, output.name):
        step += 1
        if step % settings["eval_frequency"] == 0:
            checkpoint(step)
            if 0 < settings["patience"] <= step - progress["best_step"]:
                break
    if step > progress["step"]:
        checkpoint(step)


def _save(nlp: Language, path: Path, progress: dict[str, Any]) -> None:
    with replacing(path) as scratch:
        nlp.to_disk(scratch)
        (scratch / _PROGRESS).write_text(json.dumps(progress))
