title: "spacy-mwe"
description: >
  Builds everything that the wheel bundles, from raw text to a packaged pipeline.
  docs/training.md describes the steps. Override a variable after the directory, as in
  `spacy project run all . --vars.corpus my-text --vars.gpu_id 0`.

vars:
  # The labelled sets; `fetch` downloads those that are missing.
  data: "data"
  # The project's own marked text.
  written: "assets/marked"
  # Any folder of .txt files, compressed or not, with one paragraph a line.
  corpus: "data/corpus"
  # WordNet's database files, such as data.noun.
  wordnet: "/usr/share/wordnet"
  # Where every step writes.
  work: "training"
  # Where `bundle` writes.
  bundle: "spacy_mwe/data/en"
  gpu_id: -1
  teacher: "en_core_web_lg"
  # Read by the `nouns` step, and a baseline of the paper's. Its mask must be spelled [MASK].
  masked_model: "google-bert/bert-base-uncased"
  # The pipeline whose tagging `report` shows beside ours.
  peer: "en_core_web_sm"
  # The corpus is dealt into this many shards; the tagger and the composer read some of them.
  shards: 200
  tagger_shards: 12
  composer_shards: 100
  # Further options for the `fasttext` step, each training step and each experiment.
  # On the command line, begin the value with a space, or it is taken for an option itself.
  fasttext_options: ""
  train_options: ""
  experiment_options: ""
  name: "mwe"
  version: "0.1.0"

workflows:
  all:
    - fetch
    - datasets
    - shards
    - fasttext
    - vectors
    - teach
    - mwe_tagger
    - expressions
    - associations
    - terms
    - mwe_boundary
    - mwe_composer
    - nouns
    - compositionality
    - mwe_relation
    - idiom_token
    - assemble
    - bundle
    - report
    - package
  # The next two follow `all`.
  paper:
    - paper_corpora
    - paper_table
  tiers:
    - tiers_table
  transformer:
    - fetch
    - datasets
    - terms
    - transformer_boundary
    - transformer_relation
    - transformer_idiom
    - transformer_package
  german:
    - fetch
    - german_boundary
  idiom_paper:
    - fetch
    - openmwe_fetch
    - openmwe
    - openmwe_features
    - magpie_features
    - idiom_tables
  japanese:
    - openmwe_fetch
    - openmwe
    - japanese_pipeline
    - japanese_package
  demo:
    - miniature

commands:
  - name: fetch
    help: "Download the labelled sets that are missing"
    script:
      - >-
        python -m spacy_mwe build fetch '${vars.data}'

  - name: datasets
    help: "Convert the labelled sets to DocBins"
    script:
      - >-
        python -m spacy_mwe build datasets '${vars.data}' '${vars.written}' '${vars.work}/datasets'
    deps:
      - "${vars.data}/tratz"
      - "${vars.data}/magpie"
      - "${vars.data}/streusle"
      - "${vars.data}/dimsum"
      - "${vars.data}/parseme_1.1/EN"
      - "${vars.written}"
      - "spacy_mwe/data/en/lexicon.txt"
      - "spacy_mwe/corpora/conllu.py"
      - "spacy_mwe/corpora/dimsum.py"
      - "spacy_mwe/corpora/markup.py"
      - "spacy_mwe/training/marked.py"
      - "spacy_mwe/training/idiom_uses.py"
      - "${vars.data}/reddy2011"
      - "${vars.data}/nctti"
      - "spacy_mwe/training/datasets.py"
      - "spacy_mwe/training/ratings.py"
      - "spacy_mwe/training/compound_table.py"
      - "spacy_mwe/training/magpie.py"
      - "spacy_mwe/training/streusle.py"
    outputs:
      - "${vars.work}/datasets"

  - name: shards
    help: "Shuffle the corpus into shards"
    script:
      - >-
        python -m spacy_mwe build shards '${vars.corpus}' '${vars.work}/shards' --n-shards ${vars.shards}
    deps:
      - "${vars.corpus}"
      - "spacy_mwe/training/shards.py"
    outputs:
      - "${vars.work}/shards"

  - name: fasttext
    help: "Train subword vectors"
    script:
      - >-
        python -m spacy_mwe build fasttext '${vars.work}/shards' '${vars.work}/fasttext'
        ${vars.fasttext_options}
    deps:
      - "${vars.work}/shards"
      - "spacy_mwe/training/fasttext.py"
      - "spacy_mwe/spelling.py"
    outputs:
      - "${vars.work}/fasttext/vectors.bin"

  - name: vectors
    help: "Compress the vectors"
    script:
      - >-
        python -m spacy_mwe build vectors '${vars.work}/fasttext/vectors.bin' '${vars.work}/vectors'
    deps:
      - "${vars.work}/fasttext/vectors.bin"
      - "spacy_mwe/features/sources.py"
      - "spacy_mwe/models/vectors.py"
    outputs:
      - "${vars.work}/vectors"

  - name: teach
    help: "Have the teacher tag text for the tagger"
    script:
      - >-
        python -m spacy_mwe build teach '${vars.work}/shards' '${vars.data}' '${vars.work}/teacher'
        --teacher '${vars.teacher}' --n-shards ${vars.tagger_shards}
    deps:
      - "${vars.work}/shards"
      - "${vars.data}/magpie"
      - "${vars.data}/streusle"
      - "spacy_mwe/training/tagging.py"
      - "spacy_mwe/training/magpie.py"
      - "spacy_mwe/training/streusle.py"
    outputs:
      - "${vars.work}/teacher/train"

  - name: mwe_tagger
    help: "Train the tagger"
    script:
      - >-
        python -m spacy_mwe build train configs/mwe_tagger.cfg '${vars.work}/mwe_tagger'
        --paths.train '${vars.work}/teacher/train'
        --paths.dev '${vars.work}/datasets/streusle/dev.spacy'
        --paths.mwe_vectors '${vars.work}/vectors' --gpu-id ${vars.gpu_id} ${vars.train_options}
    deps:
      - "configs/mwe_tagger.cfg"
      - "${vars.work}/teacher/train"
      - "${vars.work}/datasets/streusle/dev.spacy"
      - "${vars.work}/vectors/vectors.safetensors"
      - "spacy_mwe/models/tagger.py"
      - "spacy_mwe/models/lemmas.py"
      - "spacy_mwe/pipeline/tagger.py"
      - "spacy_mwe/features/words.py"
      - "spacy_mwe/pipeline/network_pipe.py"
      - "spacy_mwe/training/loop.py"
    outputs:
      - "${vars.work}/mwe_tagger/model-best"

  - name: expressions
    help: "Tag text for the composer and mark its expressions"
    script:
      - >-
        python -m spacy_mwe build expressions '${vars.work}/shards' '${vars.work}/expressions'
        --model '${vars.work}/mwe_tagger/model-best' --n-shards ${vars.composer_shards}
    deps:
      - "${vars.work}/shards"
      - "${vars.work}/mwe_tagger/model-best"
      - "spacy_mwe/data/en/lexicon.txt"
      - "spacy_mwe/data/en/words.toml"
      - "spacy_mwe/data/gaps.toml"
      - "spacy_mwe/data/patterns.json"
      - "spacy_mwe/features/patterns.py"
      - "spacy_mwe/features/entries.py"
      - "spacy_mwe/lexicon/matcher.py"
      - "spacy_mwe/lexicon/variants.py"
      - "spacy_mwe/lexicon/plausibility.py"
      - "spacy_mwe/training/tagging.py"
    outputs:
      - "${vars.work}/expressions/train"
      - "${vars.work}/expressions/dev"

  - name: associations
    help: "Count which words go together"
    script:
      - >-
        python -m spacy_mwe build associations '${vars.work}/expressions/train'
        '${vars.work}/associations.safetensors'
    deps:
      - "${vars.work}/expressions/train"
      - "spacy_mwe/training/counts.py"
      - "spacy_mwe/models/association.py"
    outputs:
      - "${vars.work}/associations.safetensors"

  - name: terms
    help: "List WordNet's expressions"
    script:
      - >-
        python -m spacy_mwe build terms '${vars.wordnet}' '${vars.work}/terms.txt'
    deps:
      - "${vars.wordnet}/data.noun"
      - "spacy_mwe/training/wordnet.py"
    outputs:
      - "${vars.work}/terms.txt"

  - name: mwe_boundary
    help: "Train the network that scores and proposes expressions"
    script:
      - >-
        python -m spacy_mwe build train configs/mwe_boundary.cfg '${vars.work}/mwe_boundary'
        --paths.train '${vars.work}/datasets/marked/train' --paths.dev '${vars.work}/datasets/marked/dev'
        --paths.associations '${vars.work}/associations.safetensors' --paths.terms '${vars.work}/terms.txt'
        --paths.mwe_vectors '${vars.work}/vectors' --gpu-id ${vars.gpu_id} ${vars.train_options}
    deps:
      - "configs/mwe_boundary.cfg"
      - "${vars.work}/associations.safetensors"
      - "${vars.work}/vectors/vectors.safetensors"
      - "${vars.work}/datasets/marked"
      - "${vars.work}/terms.txt"
      - "spacy_mwe/data/en/lexicon.txt"
      - "spacy_mwe/data/en/words.toml"
      - "spacy_mwe/data/gaps.toml"
      - "spacy_mwe/lexicon/matcher.py"
      - "spacy_mwe/lexicon/variants.py"
      - "spacy_mwe/lexicon/plausibility.py"
      - "spacy_mwe/features/cues.py"
      - "spacy_mwe/features/links.py"
      - "spacy_mwe/features/targets.py"
      - "spacy_mwe/models/boundary.py"
      - "spacy_mwe/pipeline/linker.py"
      - "spacy_mwe/training/loop.py"
    outputs:
      - "${vars.work}/mwe_boundary/model-best"

  - name: mwe_composer
    help: "Train the composer"
    script:
      - >-
        python -m spacy_mwe build train configs/mwe_composer.cfg '${vars.work}/mwe_composer'
        --paths.train '${vars.work}/expressions/train'
        --paths.dev '${vars.work}/expressions/dev'
        --paths.mwe_vectors '${vars.work}/vectors' --gpu-id ${vars.gpu_id} ${vars.train_options}
    deps:
      - "configs/mwe_composer.cfg"
      - "${vars.work}/expressions/train"
      - "${vars.work}/expressions/dev"
      - "${vars.work}/vectors/vectors.safetensors"
      - "spacy_mwe/models/bilstm.py"
      - "spacy_mwe/models/skipgram.py"
      - "spacy_mwe/features/context.py"
      - "spacy_mwe/pipeline/composer.py"
      - "spacy_mwe/features/words.py"
      - "spacy_mwe/pipeline/network_pipe.py"
      - "spacy_mwe/training/loop.py"
    outputs:
      - "${vars.work}/mwe_composer/model-best"

  - name: nouns
    help: "Gather what the corpus, WordNet and a transformer know of nouns"
    script:
      - >-
        python -m spacy_mwe build nouns '${vars.work}/expressions/train' '${vars.wordnet}'
        '${vars.work}/nouns' --transformer '${vars.masked_model}'
    deps:
      - "${vars.work}/expressions/train"
      - "${vars.wordnet}/data.noun"
      - "spacy_mwe/training/nouns.py"
      - "spacy_mwe/training/wordnet.py"
      - "spacy_mwe/training/counts.py"
      - "spacy_mwe/training/states.py"
      - "spacy_mwe/models/nouns.py"
    outputs:
      - "${vars.work}/nouns/nouns.safetensors"

  - name: compositionality
    help: "Estimate how far each established compound means what its words do"
    script:
      - >-
        python -m spacy_mwe build compositionality '${vars.work}/expressions/train' '${vars.wordnet}'
        assets/compositionality.tsv '${vars.work}/vectors' '${vars.work}/compositionality'
    deps:
      - "${vars.work}/expressions/train"
      - "${vars.work}/vectors/vectors.safetensors"
      - "${vars.wordnet}/data.noun"
      - "assets/compositionality.tsv"
      - "spacy_mwe/data/en/lexicon.txt"
      - "spacy_mwe/training/compositionality.py"
      - "spacy_mwe/training/wordnet.py"
      - "spacy_mwe/models/compositionality.py"
    outputs:
      - "${vars.work}/compositionality/compositionality.safetensors"

  - name: mwe_relation
    help: "Train the relation classifier"
    script:
      - >-
        python -m spacy_mwe build train configs/mwe_relation.cfg '${vars.work}/mwe_relation'
        --paths.train '${vars.work}/datasets/tratz/train.spacy'
        --paths.dev '${vars.work}/datasets/tratz/dev.spacy' --paths.nouns '${vars.work}/nouns'
        --paths.mwe_vectors '${vars.work}/vectors' --gpu-id ${vars.gpu_id} ${vars.train_options}
    deps:
      - "configs/mwe_relation.cfg"
      - "${vars.work}/datasets/tratz/train.spacy"
      - "${vars.work}/datasets/tratz/dev.spacy"
      - "${vars.work}/vectors/vectors.safetensors"
      - "${vars.work}/nouns/nouns.safetensors"
      - "spacy_mwe/models/relation.py"
      - "spacy_mwe/pipeline/relation.py"
      - "spacy_mwe/features/compounds.py"
      - "spacy_mwe/data/en/relations.toml"
      - "spacy_mwe/pipeline/network_pipe.py"
      - "spacy_mwe/training/loop.py"
    outputs:
      - "${vars.work}/mwe_relation/model-best"

  - name: idiom_token
    help: "Train the idiom classifier"
    script:
      - >-
        python -m spacy_mwe build train configs/idiom_token.cfg '${vars.work}/idiom_token'
        --paths.train '${vars.work}/datasets/idioms/train'
        --paths.dev '${vars.work}/datasets/idioms/dev.spacy'
        --paths.mwe_vectors '${vars.work}/vectors' --gpu-id ${vars.gpu_id} ${vars.train_options}
    deps:
      - "configs/idiom_token.cfg"
      - "${vars.work}/datasets/idioms"
      - "${vars.work}/vectors/vectors.safetensors"
      - "spacy_mwe/models/idiom.py"
      - "spacy_mwe/features/idiom.py"
      - "spacy_mwe/pipeline/idiom_token.py"
      - "spacy_mwe/features/words.py"
      - "spacy_mwe/pipeline/network_pipe.py"
      - "spacy_mwe/training/loop.py"
    outputs:
      - "${vars.work}/idiom_token/model-best"

  - name: assemble
    help: "Join the trained components into one pipeline"
    script:
      - >-
        python -m spacy_mwe build assemble '${vars.work}' '${vars.work}/pipeline'
    deps:
      - "${vars.work}/mwe_tagger/model-best"
      - "${vars.work}/mwe_composer/model-best"
      - "${vars.work}/mwe_relation/model-best"
      - "${vars.work}/idiom_token/model-best"
      - "${vars.work}/mwe_boundary/model-best"
      - "${vars.work}/compositionality/compositionality.safetensors"
      - "spacy_mwe/training/assemble.py"
    outputs:
      - "${vars.work}/pipeline"

  - name: bundle
    help: "Replace the weights that the wheel holds"
    script:
      - >-
        python -m spacy_mwe build bundle '${vars.work}/pipeline' '${vars.bundle}'
    deps:
      - "${vars.work}/pipeline"
      - "spacy_mwe/training/assemble.py"
    outputs:
      - "${vars.bundle}"

  - name: report
    help: "Score the pipeline on the test sets"
    script:
      - >-
        python -m spacy_mwe build report '${vars.work}/datasets' --model '${vars.work}/pipeline'
        --peer '${vars.peer}'
    deps:
      - "${vars.work}/pipeline"
      - "${vars.work}/datasets"

  - name: package
    help: "Build an installable pipeline"
    script:
      - >-
        python -c "import os, sys; os.makedirs(sys.argv[1], exist_ok=True)" '${vars.work}/packages'
      - >-
        python -m spacy package '${vars.work}/pipeline' '${vars.work}/packages'
        --name ${vars.name} --version ${vars.version} --build wheel --force
    deps:
      - "${vars.work}/pipeline"
    outputs:
      - "${vars.work}/packages"

  - name: paper_corpora
    help: "Index the sentences that the paper's models train and are tested on"
    script:
      - >-
        python -m spacy_mwe experiment corpora '${vars.data}' '${vars.work}/shards'
        '${vars.work}/expressions/train' '${vars.work}/paper-corpora'
    deps:
      - "${vars.data}/tratz"
      - "${vars.work}/shards"
      - "${vars.work}/expressions/train"
      - "spacy_mwe/features/index.py"
      - "spacy_mwe/experiments/corpora.py"
    outputs:
      - "${vars.work}/paper-corpora"

  - name: paper_table
    help: "Train and score the paper's models and baselines; print our Table 2 beside theirs"
    script:
      - >-
        python -m spacy_mwe experiment paper '${vars.data}' '${vars.work}/paper-corpora'
        '${vars.work}/vectors' '${vars.work}/paper' --transformer '${vars.masked_model}' ${vars.experiment_options}
    deps:
      - "${vars.work}/paper-corpora"
      - "${vars.work}/vectors"
      - "configs/paper"
      - "spacy_mwe/models/bilstm.py"
      - "spacy_mwe/experiments/paper.py"
      - "spacy_mwe/experiments/baselines.py"
      - "spacy_mwe/experiments/probe.py"
      - "spacy_mwe/experiments/analysis.py"
    outputs:
      - "${vars.work}/paper/table.md"

  - name: tiers_table
    help: "Score both tiers of mwe_relation, and its ablations, on the four splits"
    script:
      - >-
        python -m spacy_mwe experiment tiers '${vars.data}' '${vars.work}/vectors'
        '${vars.work}/nouns' '${vars.work}/tiers' ${vars.experiment_options}
    deps:
      - "${vars.data}/tratz"
      - "configs/mwe_relation.cfg"
      - "configs/transformer"
      - "${vars.work}/vectors/vectors.safetensors"
      - "${vars.work}/nouns/nouns.safetensors"
      - "spacy_mwe/models/relation.py"
      - "spacy_mwe/pipeline/relation.py"
      - "spacy_mwe/features/compounds.py"
      - "spacy_mwe/experiments/tiers.py"
    outputs:
      - "${vars.work}/tiers/table.md"

  - name: transformer_relation
    help: "Train the relation classifier with transformers"
    script:
      - >-
        python -m spacy_mwe build train configs/transformer/mwe_relation.cfg '${vars.work}/transformer_relation'
        --paths.train '${vars.work}/datasets/tratz/train.spacy' --paths.dev '${vars.work}/datasets/tratz/dev.spacy'
        --gpu-id ${vars.gpu_id} ${vars.train_options}
    deps:
      - "configs/transformer/mwe_relation.cfg"
      - "${vars.work}/datasets/tratz/train.spacy"
      - "${vars.work}/datasets/tratz/dev.spacy"
      - "spacy_mwe/models/relation.py"
      - "spacy_mwe/pipeline/relation.py"
      - "spacy_mwe/features/compounds.py"
      - "spacy_mwe/data/en/relations.toml"
      - "spacy_mwe/pipeline/network_pipe.py"
      - "spacy_mwe/training/loop.py"
      - "spacy_mwe/features/transformers.py"
    outputs:
      - "${vars.work}/transformer_relation/model-best"

  - name: transformer_boundary
    help: "Train mwe_boundary with a transformer"
    script:
      - >-
        python -m spacy_mwe build train configs/transformer/mwe_boundary.cfg '${vars.work}/transformer_boundary'
        --paths.train '${vars.work}/datasets/marked/train' --paths.dev '${vars.work}/datasets/marked/dev'
        --paths.terms '${vars.work}/terms.txt' --gpu-id ${vars.gpu_id} ${vars.train_options}
    deps:
      - "configs/transformer/mwe_boundary.cfg"
      - "spacy_mwe/features/transformers.py"
      - "${vars.work}/datasets/marked"
      - "${vars.work}/terms.txt"
      - "spacy_mwe/data/en/lexicon.txt"
      - "spacy_mwe/data/en/words.toml"
      - "spacy_mwe/data/gaps.toml"
      - "spacy_mwe/lexicon/matcher.py"
      - "spacy_mwe/lexicon/variants.py"
      - "spacy_mwe/lexicon/plausibility.py"
      - "spacy_mwe/features/cues.py"
      - "spacy_mwe/features/links.py"
      - "spacy_mwe/features/targets.py"
      - "spacy_mwe/models/boundary.py"
      - "spacy_mwe/pipeline/linker.py"
      - "spacy_mwe/training/loop.py"
    outputs:
      - "${vars.work}/transformer_boundary/model-best"

  - name: transformer_idiom
    help: "Train the idiom classifier with a transformer"
    script:
      - >-
        python -m spacy_mwe build train configs/transformer/idiom_token.cfg '${vars.work}/transformer_idiom'
        --paths.train '${vars.work}/datasets/idioms/train' --paths.dev '${vars.work}/datasets/idioms/dev.spacy'
        --gpu-id ${vars.gpu_id} ${vars.train_options}
    deps:
      - "configs/transformer/idiom_token.cfg"
      - "${vars.work}/datasets/idioms"
      - "spacy_mwe/models/idiom.py"
      - "spacy_mwe/features/idiom.py"
      - "spacy_mwe/features/transformers.py"
      - "spacy_mwe/pipeline/idiom_token.py"
      - "spacy_mwe/training/loop.py"
    outputs:
      - "${vars.work}/transformer_idiom/model-best"

  - name: transformer_package
    help: "Build an installable pipeline: the bundled one with those three components"
    script:
      - >-
        python -m spacy_mwe build replace '${vars.work}/transformer_pipeline'
        'mwe_boundary=${vars.work}/transformer_boundary/model-best'
        'mwe_relation=${vars.work}/transformer_relation/model-best'
        'idiom_token=${vars.work}/transformer_idiom/model-best'
      - >-
        python -c "import os, sys; os.makedirs(sys.argv[1], exist_ok=True)" '${vars.work}/transformer_packages'
      - >-
        python -m spacy package '${vars.work}/transformer_pipeline' '${vars.work}/transformer_packages'
        --name ${vars.name}_trf --version ${vars.version} --build wheel --force
    deps:
      - "${vars.work}/transformer_boundary/model-best"
      - "${vars.work}/transformer_relation/model-best"
      - "${vars.work}/transformer_idiom/model-best"
    outputs:
      - "${vars.work}/transformer_packages"

  - name: german_boundary
    help: "Train mwe_boundary on PARSEME's German dev set, and score it on the test set"
    script:
      - >-
        python -m spacy_mwe train-boundary '${vars.data}/parseme_1.1/DE/dev.cupt' '${vars.work}/german' --lang de
      - >-
        python -m spacy_mwe evaluate '${vars.data}/parseme_1.1/DE/test.cupt' --model '${vars.work}/german'
    deps:
      - "${vars.data}/parseme_1.1/DE"
      - "configs/new_language.cfg"
      - "spacy_mwe/training/own_boundary.py"
      - "spacy_mwe/models/boundary.py"
      - "spacy_mwe/pipeline/linker.py"
    outputs:
      - "${vars.work}/german"

  - name: openmwe_fetch
    help: "Download the Japanese OpenMWE corpus, if it is missing"
    script:
      - >-
        python -m spacy_mwe build openmwe-fetch '${vars.data}/openmwe'

  - name: openmwe
    help: "Parse OpenMWE with GiNZA"
    script:
      - >-
        python -m spacy_mwe build openmwe '${vars.data}/openmwe' '${vars.work}/openmwe'
    deps:
      - "${vars.data}/openmwe"
      - "spacy_mwe/training/openmwe.py"
    outputs:
      - "${vars.work}/openmwe"

  - name: openmwe_features
    help: "Extract the idiom paper's features from OpenMWE"
    script:
      - >-
        python -m spacy_mwe experiment openmwe-features '${vars.data}/openmwe'
        '${vars.work}/openmwe' '${vars.work}/openmwe-features'
    deps:
      - "${vars.data}/openmwe"
      - "${vars.work}/openmwe"
      - "spacy_mwe/data/ja/lexicon.txt"
      - "spacy_mwe/data/ja/words.toml"
      - "spacy_mwe/lexicon/matcher.py"
      - "spacy_mwe/lexicon/variants.py"
      - "spacy_mwe/training/openmwe.py"
      - "spacy_mwe/features/constituents.py"
      - "spacy_mwe/features/groups.py"
      - "spacy_mwe/features/word_space.py"
      - "spacy_mwe/experiments/idiom_corpora.py"
    outputs:
      - "${vars.work}/openmwe-features"

  - name: magpie_features
    help: "Parse MAGPIE and extract the idiom paper's features"
    script:
      - >-
        python -m spacy_mwe experiment magpie-features '${vars.data}/magpie'
        '${vars.work}/magpie-features'
    deps:
      - "${vars.data}/magpie"
      - "spacy_mwe/data/en/lexicon.txt"
      - "spacy_mwe/data/en/words.toml"
      - "spacy_mwe/training/magpie.py"
      - "spacy_mwe/features/constituents.py"
      - "spacy_mwe/features/groups.py"
      - "spacy_mwe/features/word_space.py"
      - "spacy_mwe/experiments/idiom_corpora.py"
    outputs:
      - "${vars.work}/magpie-features"

  - name: idiom_tables
    help: "Cross-validate the idiom paper's classifiers; print the tables and draw its Figure 1"
    script:
      - >-
        python -m spacy_mwe experiment idiom-paper '${vars.work}/openmwe-features'
        '${vars.work}/magpie-features' '${vars.work}/idiom-paper'
    deps:
      - "${vars.work}/openmwe-features"
      - "${vars.work}/magpie-features"
      - "spacy_mwe/models/svm.py"
      - "spacy_mwe/experiments/idiom_paper.py"
      - "spacy_mwe/experiments/idiom_runs.py"
      - "spacy_mwe/experiments/idiom_figure.py"
    outputs:
      - "${vars.work}/idiom-paper/tables.md"
      - "${vars.work}/idiom-paper/figure.png"

  - name: japanese_pipeline
    help: "Add the Japanese lexicon and a trained idiom_svm to GiNZA"
    script:
      - >-
        python -m spacy_mwe build japanese '${vars.data}/openmwe' '${vars.work}/openmwe'
        '${vars.work}/japanese_pipeline'
    deps:
      - "${vars.data}/openmwe"
      - "${vars.work}/openmwe"
      - "spacy_mwe/data/ja/lexicon.txt"
      - "spacy_mwe/data/ja/words.toml"
      - "spacy_mwe/lexicon/matcher.py"
      - "spacy_mwe/lexicon/variants.py"
      - "spacy_mwe/training/openmwe.py"
      - "spacy_mwe/features/constituents.py"
      - "spacy_mwe/features/groups.py"
      - "spacy_mwe/features/word_space.py"
      - "spacy_mwe/models/svm.py"
      - "spacy_mwe/pipeline/idiom_svm.py"
      - "spacy_mwe/training/japanese.py"
    outputs:
      - "${vars.work}/japanese_pipeline"

  - name: japanese_package
    help: "Build an installable Japanese pipeline"
    script:
      - >-
        python -c "import os, sys; os.makedirs(sys.argv[1], exist_ok=True)" '${vars.work}/japanese_packages'
      - >-
        python -m spacy package '${vars.work}/japanese_pipeline' '${vars.work}/japanese_packages'
        --name ${vars.name} --version ${vars.version} --build wheel --force
    deps:
      - "${vars.work}/japanese_pipeline"
    outputs:
      - "${vars.work}/japanese_packages"

  - name: miniature
    help: "Run `all` on the small files in assets/; the bundled weights stay as they are"
    script:
      - >-
        python -m spacy project run all . --vars.data assets --vars.corpus assets/corpus
        --vars.written assets/sample
        --vars.work '${vars.work}/demo' --vars.bundle '${vars.work}/demo/bundle'
        --vars.teacher bundled --vars.peer bundled --vars.shards 4 --vars.gpu_id ${vars.gpu_id}
        --vars.wordnet assets/wordnet --vars.masked_model sentence-transformers/all-MiniLM-L6-v2
        --vars.fasttext_options ' --epochs 2 --min-count 1 --buckets 2000'
        --vars.train_options ' --training.max_steps 60 --training.eval_frequency 30'
