"""Every registered name and default. spaCy imports this for all its users, so it reads no files."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from .bundled import BUNDLED
from .corpora.formats import MarkedCorpus
from .expression import SPANS_KEY, THRESHOLD, register_extensions
from .features.examples import read_contexts
from .features.groups import DEFAULT_GROUPS
from .features.transformers import Transformers, TunedTransformer
from .models.bilstm import BiLSTMComposer, MemberLSTM
from .models.boundary import BoundaryNetwork
from .models.idiom import IdiomNetwork
from .models.relation import RelationNetwork
from .models.tagger import TaggerNetwork
from .models.wrappers import NetworkModel, architecture
from .pipeline.boundary import MWEBoundary
from .pipeline.composer import MWEComposer
from .pipeline.idiom_svm import IdiomSVM
from .pipeline.idiom_token import IdiomToken
from .pipeline.relation import MWERelation
from .pipeline.tagger import MWETagger

Corpus = Callable[[Language], Iterable[Example]]

# A stored Doc must read right in a process that never builds one of the components.
register_extensions()


@registry.architectures("spacy_mwe.BoundaryCNN.v1")
def boundary_cnn(width: int, depth: int, max_gap: int) -> NetworkModel:
    return architecture(BoundaryNetwork, width=width, depth=depth, max_gap=max_gap)


@registry.architectures("spacy_mwe.BiLSTMComposer.v1")
def bilstm_composer(width: int) -> NetworkModel:
    return architecture(BiLSTMComposer, width=width)


@registry.architectures("spacy_mwe.MemberLSTM.v1")
def member_lstm(width: int) -> NetworkModel:
    return architecture(MemberLSTM, width=width)


@registry.architectures("spacy_mwe.RelationMLP.v1")
def relation_mlp(width: int) -> NetworkModel:
    return architecture(RelationNetwork, width=width)


@registry.architectures("spacy_mwe.IdiomBiLSTM.v1")
def idiom_bilstm(width: int) -> NetworkModel:
    return architecture(IdiomNetwork, width=width)


@registry.architectures("spacy_mwe.TaggerCNN.v1")
def tagger_cnn(width: int, depth: int, n_buckets: int) -> NetworkModel:
    return architecture(TaggerNetwork, width=width, depth=depth, n_buckets=n_buckets)


@registry.misc("spacy_mwe.Transformers.v1")
def transformers(names: list[str], n_layers: int | None = None) -> Transformers:
    return Transformers(names, n_layers)


@registry.misc("spacy_mwe.TunedTransformer.v1")
def tuned_transformer(
    name: str, n_frozen: int, rate_share: float, n_layers: int | None = None
) -> TunedTransformer:
    return TunedTransformer(name, n_layers, n_frozen, rate_share)


@registry.readers("spacy_mwe.Marked.v1")
def marked(path: str, keep_tags: bool, weights: dict[str, float] | None = None) -> Corpus:
    return MarkedCorpus(path, keep_tags, weights or {})


@registry.readers("spacy_mwe.Contexts.v1")
def contexts(
    index: str, phrases: str, size: int, words_each_side: int, seed: int, limit: int = 0
) -> Corpus:
    return partial(
        read_contexts,
        index=index,
        phrases=phrases,
        size=size,
        words_each_side=words_each_side,
        seed=seed,
        limit=limit,
    )


@registry.callbacks("spacy_mwe.calibrate_relation.v1")
def calibrate_relation(corpus: Corpus) -> Callable[[Language], Language]:
    return partial(_calibrate, MWERelation, corpus)


@registry.callbacks("spacy_mwe.calibrate_idioms.v1")
def calibrate_idioms(corpus: Corpus) -> Callable[[Language], Language]:
    return partial(_calibrate, IdiomToken, corpus)


def _calibrate(kind: type[MWERelation | IdiomToken], corpus: Corpus, nlp: Language) -> Language:
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, kind):
            pipe.calibrate(corpus(nlp))
    return nlp


@Language.factory(
    "mwe_boundary",
    default_config={
        "spans_key": SPANS_KEY,
        "patterns": "default",
        "lexicons": [BUNDLED],
        "threshold": THRESHOLD,
        "keep_spans": True,
        "use_network": True,
        "propose": True,
        "model": {
            "@architectures": "spacy_mwe.BoundaryCNN.v1",
            "width": 64,
            "depth": 3,
            "max_gap": 6,
        },
        "encoder": None,
    },
    requires=["token.pos", "token.lemma"],
    assigns=[
        "doc.spans",
        "span._.mwe_score",
        "span._.mwe_gloss",
        "span._.mwe_glosses",
        "span._.mwe_literal_rate",
        "span._.mwe_violations",
    ],
    default_score_weights={"mwe_link_f": 0.5, "mwe_exact_f": 0.5},
)
def make_boundary(
    nlp: Language,
    name: str,
    model: NetworkModel,
    spans_key: str,
    patterns: str | list[dict[str, Any]],
    lexicons: list[str],
    threshold: float,
    keep_spans: bool,
    use_network: bool,
    propose: bool,
    encoder: Any,
) -> MWEBoundary:
    return MWEBoundary(
        nlp.vocab,
        model,
        name,
        tokenizer=nlp.tokenizer,
        spans_key=spans_key,
        patterns=patterns,
        lexicons=lexicons,
        threshold=threshold,
        keep_spans=keep_spans,
        use_network=use_network,
        propose=propose,
        encoder=encoder,
    )


@Language.factory(
    "mwe_composer",
    default_config={
        "spans_key": SPANS_KEY,
        "window": 2,
        "n_negatives": 10,
        "alone_rate": 1.0,
        "model": {"@architectures": "spacy_mwe.BiLSTMComposer.v1", "width": 200},
    },
    assigns=["span._.mwe_vector", "span._.mwe_compositionality"],
    default_score_weights={"mwe_context_acc": 1.0},
)
def make_composer(
    nlp: Language,
    name: str,
    model: NetworkModel,
    spans_key: str,
    window: int,
    n_negatives: int,
    alone_rate: float,
) -> MWEComposer:
    return MWEComposer(
        nlp.vocab,
        model,
        name,
        tokenizer=nlp.tokenizer,
        spans_key=spans_key,
        window=window,
        n_negatives=n_negatives,
        alone_rate=alone_rate,
    )


@Language.factory(
    "mwe_relation",
    default_config={
        "spans_key": SPANS_KEY,
        "model": {"@architectures": "spacy_mwe.RelationMLP.v1", "width": 512},
        "encoder": None,
    },
    requires=["doc.spans"],
    assigns=[
        "span._.mwe_relation",
        "span._.mwe_relation_coarse",
        "span._.mwe_relation_score",
        "span._.mwe_relation_paraphrase",
        "span._.mwe_bracketing",
    ],
    default_score_weights={"mwe_relation_f": 1.0, "mwe_relation_ece": 0.0},
)
def make_relation(
    nlp: Language, name: str, model: NetworkModel, spans_key: str, encoder: Any
) -> MWERelation:
    return MWERelation(
        nlp.vocab, model, name, tokenizer=nlp.tokenizer, spans_key=spans_key, encoder=encoder
    )


@Language.factory(
    "idiom_token",
    default_config={
        "spans_key": SPANS_KEY,
        "model": {"@architectures": "spacy_mwe.IdiomBiLSTM.v1", "width": 96},
        "encoder": None,
    },
    requires=["doc.spans"],
    assigns=["span._.mwe_idiomatic"],
    default_score_weights={
        "mwe_idiomatic_acc": 1.0,
        "mwe_idiomatic_macro_f": 0.0,
        "mwe_literal_r": 0.0,
        "mwe_ambiguous_acc": 0.0,
        "mwe_idiomatic_ece": 0.0,
    },
)
def make_idiom_token(
    nlp: Language, name: str, model: NetworkModel, spans_key: str, encoder: Any
) -> IdiomToken:
    return IdiomToken(nlp.vocab, model, name, spans_key=spans_key, encoder=encoder)


@Language.factory(
    "mwe_tagger",
    default_config={
        "model": {
            "@architectures": "spacy_mwe.TaggerCNN.v1",
            "width": 128,
            "depth": 4,
            "n_buckets": 8192,
        },
    },
    assigns=["token.tag", "token.pos", "token.lemma", "token.is_sent_start"],
    default_score_weights={"tag_acc": 0.5, "pos_acc": 0.2, "lemma_acc": 0.1, "sents_f": 0.2},
)
def make_tagger(nlp: Language, name: str, model: NetworkModel) -> MWETagger:
    return MWETagger(nlp.vocab, model, name)


@Language.factory(
    "idiom_svm",
    default_config={"spans_key": SPANS_KEY, "groups": list(DEFAULT_GROUPS)},
    requires=["doc.spans", "token.dep", "token.head"],
    assigns=["span._.mwe_idiomatic"],
)
def make_idiom_svm(nlp: Language, name: str, spans_key: str, groups: list[str]) -> IdiomSVM:
    return IdiomSVM(nlp.vocab, name, spans_key=spans_key, groups=groups)
