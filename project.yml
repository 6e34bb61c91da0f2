title: spacy-shorttext
description: Topics and keyphrases for short texts, with the benchmarks and both papers' experiments.

# Override these after the project's folder: spacy project run paper . --vars.corpora DIR
vars:
  corpora: assets/corpora
  work: corpus
  training: training
  results: results
  # "quick" cuts the paper's corpora and runs down, and shows only that the steps work.
  size: full
  # The input of `analyze`, and more flags for it, quoted twice: --vars.flags '"--n-topics 20"'
  file: scripts/topics/sample.csv
  flags: ""
  caveat: The sample is model-written and model-labelled, and only a demonstration.

workflows:
  all:
    - fetch-english
    - convert-topics-sample
    - train-topics-sample
    - show-topics-sample
    - convert-keyphrases-sample
    - train-keyphrases-sample
    - show-keyphrases-sample
  benchmark:
    - fetch-english
    - convert-topics-tweet
    - train-topics-tweet
    - show-topics-tweet
    - convert-keyphrase-corpora
    - train-keyphrases-inspec
    - show-keyphrases-inspec
    - measure-topics
    - time-topics
    - compare-unlabelled
    - compare-labelled
    - time-keyphrases
    - compare-tweetopic
    - compare-bertopic
    - compare-keybert
  paper:
    - fetch-english
    - convert-keyphrase-corpora
    - paper-topics-statistics
    - paper-topics-start
    - paper-topics-sweeps
    - paper-topics-priors
    - paper-topics-gsdmm
    - paper-keyphrases-readings
    - paper-keyphrases-durations
    - paper-keyphrases-baselines
    - paper-keyphrases-shares
    - paper-keyphrases-constraints
    - paper-keyphrases-article
    - paper-keyphrases-ablation

commands:
  - name: fetch-english
    help: "Put en_core_web_sm in assets/"
    script:
      - python -m scripts.pipelines en_core_web_sm
    outputs:
      - assets/en_core_web_sm

  - name: convert-topics-sample
    help: "Write the sample (model-labelled, only a demonstration) as a .spacy file"
    script:
      - python -m spacy shorttext convert scripts/topics/sample.csv --output ${vars.work}/topics/sample.spacy
    deps:
      - scripts/topics/sample.csv
    outputs:
      - ${vars.work}/topics/sample.spacy

  - name: train-topics-sample
    help: "Fit topics to the sample (model-labelled, only a demonstration), and score them against its classes"
    script:
      - python -m spacy train configs/topics.cfg --paths.train ${vars.work}/topics/sample.spacy --paths.dev ${vars.work}/topics/sample.spacy --output ${vars.training}/topics-sample
      - python -m spacy evaluate ${vars.training}/topics-sample/model-best ${vars.work}/topics/sample.spacy --output ${vars.training}/topics-sample/scores.json
    deps:
      - configs/topics.cfg
      - ${vars.work}/topics/sample.spacy
    outputs:
      - ${vars.training}/topics-sample/model-best
      - ${vars.training}/topics-sample/scores.json

  - name: show-topics-sample
    help: "Print the largest topics"
    script:
      - python -c "print('${vars.caveat}')"
      - python -m scripts.topics.show ${vars.training}/topics-sample/model-best ${vars.work}/topics/sample.spacy
    deps:
      - ${vars.training}/topics-sample/model-best

  - name: convert-keyphrases-sample
    help: "Write the sample (model-labelled, only a demonstration) as .spacy files"
    script:
      - python -m scripts.keyphrases.convert ${vars.work}
    deps:
      - scripts/keyphrases/sample.jsonl
    outputs:
      - ${vars.work}/keyphrases/sample.train.spacy
      - ${vars.work}/keyphrases/sample.dev.spacy

  - name: train-keyphrases-sample
    help: "Train keyphrases on the sample, and score them"
    script:
      - python -m spacy train configs/keyphrases.cfg --paths.train ${vars.work}/keyphrases/sample.train.spacy --paths.dev ${vars.work}/keyphrases/sample.dev.spacy --paths.base assets/en_core_web_sm --output ${vars.training}/keyphrases-sample
      - python -m spacy evaluate ${vars.training}/keyphrases-sample/model-best ${vars.work}/keyphrases/sample.dev.spacy --spans-key keyphrases --output ${vars.training}/keyphrases-sample/scores.json
    deps:
      - configs/keyphrases.cfg
      - assets/en_core_web_sm
      - ${vars.work}/keyphrases/sample.train.spacy
      - ${vars.work}/keyphrases/sample.dev.spacy
    outputs:
      - ${vars.training}/keyphrases-sample/model-best
      - ${vars.training}/keyphrases-sample/scores.json

  - name: show-keyphrases-sample
    help: "Print example keyphrases and the scores"
    script:
      - python -c "print('${vars.caveat}')"
      - python -m scripts.keyphrases.show ${vars.training}/keyphrases-sample ${vars.work}/keyphrases/sample.dev.spacy
    deps:
      - ${vars.training}/keyphrases-sample/model-best

  - name: analyze
    help: "Report on the file in vars.file"
    script:
      - python -m spacy shorttext analyze "${vars.file}" --pipeline assets/en_core_web_sm --output "${vars.results}/analysis" ${vars.flags}
    deps:
      - assets/en_core_web_sm

  - name: convert-topics-tweet
    help: "Write Tweet as a .spacy file"
    script:
      - python -m scripts.topics.convert ${vars.corpora} Tweet ${vars.work}/topics/tweet.spacy
    deps:
      - ${vars.corpora}/sttm
    outputs:
      - ${vars.work}/topics/tweet.spacy

  - name: train-topics-tweet
    help: "Fit topics to Tweet, and score them against its classes"
    script:
      - python -m spacy train configs/topics.cfg --paths.train ${vars.work}/topics/tweet.spacy --paths.dev ${vars.work}/topics/tweet.spacy --output ${vars.training}/topics-tweet
      - python -m spacy evaluate ${vars.training}/topics-tweet/model-best ${vars.work}/topics/tweet.spacy --output ${vars.training}/topics-tweet/scores.json
    deps:
      - configs/topics.cfg
      - ${vars.work}/topics/tweet.spacy
    outputs:
      - ${vars.training}/topics-tweet/model-best
      - ${vars.training}/topics-tweet/scores.json

  - name: show-topics-tweet
    help: "Print the largest topics"
    script:
      - python -m scripts.topics.show ${vars.training}/topics-tweet/model-best ${vars.work}/topics/tweet.spacy
    deps:
      - ${vars.training}/topics-tweet/model-best

  - name: convert-keyphrase-corpora
    help: "Write Inspec, SemEval-2017 and WWW as .spacy files, and parse them once"
    script:
      - python -m scripts.keyphrases.convert ${vars.work} --public ${vars.corpora} --size ${vars.size}
    deps:
      - assets/en_core_web_sm
      - ${vars.corpora}/inspec
      - ${vars.corpora}/semeval2017
      - ${vars.corpora}/www
      - scripts/keyphrases/corpora.py
    outputs:
      - ${vars.work}/keyphrases/inspec.train.spacy
      - ${vars.work}/keyphrases/inspec.dev.spacy
      - ${vars.work}/keyphrases/inspec.test.spacy
      - ${vars.work}/keyphrases/parsed

  - name: train-keyphrases-inspec
    help: "Train keyphrases on Inspec, and score them"
    script:
      - python -m spacy train configs/keyphrases.cfg --paths.train ${vars.work}/keyphrases/inspec.train.spacy --paths.dev ${vars.work}/keyphrases/inspec.dev.spacy --paths.base assets/en_core_web_sm --output ${vars.training}/keyphrases-inspec
      - python -m spacy evaluate ${vars.training}/keyphrases-inspec/model-best ${vars.work}/keyphrases/inspec.test.spacy --spans-key keyphrases --output ${vars.training}/keyphrases-inspec/scores.json
    deps:
      - configs/keyphrases.cfg
      - assets/en_core_web_sm
      - ${vars.work}/keyphrases/inspec.train.spacy
      - ${vars.work}/keyphrases/inspec.dev.spacy
      - ${vars.work}/keyphrases/inspec.test.spacy
    outputs:
      - ${vars.training}/keyphrases-inspec/model-best
      - ${vars.training}/keyphrases-inspec/scores.json

  - name: show-keyphrases-inspec
    help: "Print example keyphrases and the scores"
    script:
      - python -m scripts.keyphrases.show ${vars.training}/keyphrases-inspec ${vars.work}/keyphrases/inspec.test.spacy
    deps:
      - ${vars.training}/keyphrases-inspec/model-best

  - name: measure-topics
    help: "Our topics from words alone, on the five corpora"
    script:
      - python -m scripts.topics.benchmark words ${vars.corpora} ${vars.results}
    deps:
      - ${vars.corpora}/sttm
      - ${vars.corpora}/banking77
      - scripts/topics/benchmark.py
    outputs:
      - ${vars.results}/topics-words.json

  - name: time-topics
    help: "The sampler beside tweetopic, prediction beside the tokenizer, and threads"
    script:
      - python -m scripts.topics.speed speed ${vars.corpora} ${vars.results}
    deps:
      - ${vars.corpora}/sttm
      - scripts/topics/speed.py
    outputs:
      - ${vars.results}/topics-speed.md

  - name: compare-unlabelled
    help: "The starter weights beside YAKE, pytextrank and PositionRank"
    script:
      - python -m scripts.keyphrases.unlabelled ${vars.work} ${vars.results}/keyphrases-unlabelled.md
    deps:
      - ${vars.work}/keyphrases/parsed
      - spacy_shorttext/keyphrases/starter.bin
      - scripts/keyphrases/unlabelled.py
    outputs:
      - ${vars.results}/keyphrases-unlabelled.md

  - name: compare-labelled
    help: "Trained keyphrases beside crfsuite, the learning curve and calibration"
    script:
      - python -m scripts.keyphrases.labelled ${vars.work} ${vars.results}
    deps:
      - ${vars.work}/keyphrases/parsed
      - spacy_shorttext/keyphrases/starter.bin
      - scripts/keyphrases/labelled.py
    outputs:
      - ${vars.results}/keyphrases-labelled.md

  - name: time-keyphrases
    help: "The share of the pipeline's time, and growth with a text's length"
    script:
      - python -m scripts.keyphrases.speed ${vars.work} ${vars.results}
    deps:
      - ${vars.work}/keyphrases/parsed
      - spacy_shorttext/keyphrases/starter.bin
      - scripts/keyphrases/speed.py
    outputs:
      - ${vars.results}/keyphrases-speed.md

  - name: compare-tweetopic
    help: "Add tweetopic to the table of topics"
    script:
      - python -m scripts.topics.benchmark tweetopic ${vars.corpora} ${vars.results}
    deps:
      - ${vars.corpora}/sttm
      - ${vars.corpora}/banking77
      - scripts/topics/benchmark.py
    outputs:
      - ${vars.results}/topics-tweetopic.json

  - name: compare-bertopic
    help: "Add our encoder, BERTopic and MiniLM with k-means (installs PyTorch)"
    script:
      - python -m scripts.topics.benchmark embeddings ${vars.corpora} ${vars.results}
    deps:
      - ${vars.corpora}/sttm
      - ${vars.corpora}/banking77
      - scripts/topics/benchmark.py
    outputs:
      - ${vars.results}/topics-embeddings.json

  - name: compare-keybert
    help: "The unlabelled comparison with KeyBERT (installs PyTorch)"
    script:
      - python -m scripts.keyphrases.unlabelled ${vars.work} ${vars.results}/keyphrases-keybert.md --keybert
    deps:
      - ${vars.work}/keyphrases/parsed
      - spacy_shorttext/keyphrases/starter.bin
      - scripts/keyphrases/unlabelled.py
    outputs:
      - ${vars.results}/keyphrases-keybert.md

  - name: scale-topics
    help: "Fit 100,000 and a million generated texts"
    script:
      - python -m scripts.topics.speed scale ${vars.corpora} ${vars.results}
    deps:
      - scripts/topics/speed.py
    outputs:
      - ${vars.results}/topics-scale.md

  - name: compare-spancat
    help: "The neural scorer beside spancat, with one encoder and one budget"
    script:
      - python -m scripts.keyphrases.neural ${vars.work} ${vars.results} ${vars.training}
    deps:
      - ${vars.work}/keyphrases/parsed
      - spacy_shorttext/keyphrases/starter.bin
      - scripts/keyphrases/neural.py
    outputs:
      - ${vars.results}/keyphrases-neural.md

  - name: build-starter
    help: "Rebuild the starter weights in the package"
    script:
      - python -m scripts.keyphrases.convert ${vars.work}/starter --public ${vars.corpora}
      - python -m scripts.keyphrases.starter ${vars.work}/starter
    deps:
      - assets/en_core_web_sm
      - ${vars.corpora}/inspec
      - ${vars.corpora}/www
      - scripts/keyphrases/starter.py
      - spacy_shorttext/keyphrases/features.py
    outputs:
      - spacy_shorttext/keyphrases/starter.bin

  - name: paper-topics-statistics
    help: "Corpus statistics and Poisson fits"
    script:
      - python -m scripts.topics.paper statistics ${vars.corpora} ${vars.results} ${vars.size}
    deps:
      - ${vars.corpora}/sttm
      - scripts/topics/paper.py
    outputs:
      - ${vars.results}/paper/topics-statistics.md
      - ${vars.results}/paper/topics-statistics.png

  - name: paper-topics-start
    help: "Against the starting number of topics"
    script:
      - python -m scripts.topics.paper start ${vars.corpora} ${vars.results} ${vars.size}
    deps:
      - ${vars.corpora}/sttm
      - scripts/topics/paper.py
    outputs:
      - ${vars.results}/paper/topics-start.md
      - ${vars.results}/paper/topics-start.png

  - name: paper-topics-sweeps
    help: "Against the number of sweeps"
    script:
      - python -m scripts.topics.paper sweeps ${vars.corpora} ${vars.results} ${vars.size}
    deps:
      - ${vars.corpora}/sttm
      - scripts/topics/paper.py
    outputs:
      - ${vars.results}/paper/topics-sweeps.md
      - ${vars.results}/paper/topics-sweeps.png

  - name: paper-topics-priors
    help: "Over the grid of priors"
    script:
      - python -m scripts.topics.paper priors ${vars.corpora} ${vars.results} ${vars.size}
    deps:
      - ${vars.corpora}/sttm
      - scripts/topics/paper.py
    outputs:
      - ${vars.results}/paper/topics-priors.md
      - ${vars.results}/paper/topics-priors.png

  - name: paper-topics-gsdmm
    help: "Ten runs beside GSDMM and the default"
    script:
      - python -m scripts.topics.paper gsdmm ${vars.corpora} ${vars.results} ${vars.size}
    deps:
      - ${vars.corpora}/sttm
      - scripts/topics/paper.py
    outputs:
      - ${vars.results}/paper/topics-gsdmm.md
      - ${vars.results}/paper/topics-gsdmm.png

  - name: paper-keyphrases-readings
    help: "The readings that the text allows"
    script:
      - python -m scripts.keyphrases.paper readings ${vars.work} ${vars.results}
    deps:
      - ${vars.work}/keyphrases/parsed
      - scripts/keyphrases/paper/__main__.py
      - scripts/keyphrases/paper/models.py
    outputs:
      - ${vars.results}/paper/keyphrases-readings.md

  - name: paper-keyphrases-durations
    help: "Keyphrase lengths, their fits, and F1 under each"
    script:
      - python -m scripts.keyphrases.paper durations ${vars.work} ${vars.results}
    deps:
      - ${vars.work}/keyphrases/parsed
      - scripts/keyphrases/paper/__main__.py
      - scripts/keyphrases/paper/models.py
    outputs:
      - ${vars.results}/paper/keyphrases-durations.md
      - ${vars.results}/paper/keyphrases-durations.png

  - name: paper-keyphrases-baselines
    help: "Beside the four baselines"
    script:
      - python -m scripts.keyphrases.paper baselines ${vars.work} ${vars.results}
    deps:
      - ${vars.work}/keyphrases/parsed
      - scripts/keyphrases/paper/__main__.py
      - scripts/keyphrases/paper/models.py
    outputs:
      - ${vars.results}/paper/keyphrases-baselines.md

  - name: paper-keyphrases-shares
    help: "Against the share of texts trained on"
    script:
      - python -m scripts.keyphrases.paper shares ${vars.work} ${vars.results}
    deps:
      - ${vars.work}/keyphrases/parsed
      - scripts/keyphrases/paper/__main__.py
      - scripts/keyphrases/paper/models.py
    outputs:
      - ${vars.results}/paper/keyphrases-shares.md
      - ${vars.results}/paper/keyphrases-shares.png

  - name: paper-keyphrases-constraints
    help: "Constrained beside plain Viterbi"
    script:
      - python -m scripts.keyphrases.paper constraints ${vars.work} ${vars.results}
    deps:
      - ${vars.work}/keyphrases/parsed
      - scripts/keyphrases/paper/__main__.py
      - scripts/keyphrases/paper/models.py
    outputs:
      - ${vars.results}/paper/keyphrases-constraints.md

  - name: paper-keyphrases-article
    help: "A long article, with the model trained on Inspec"
    script:
      - python -m scripts.keyphrases.paper article ${vars.work} ${vars.results}
    deps:
      - ${vars.work}/keyphrases/parsed
      - scripts/keyphrases/paper/__main__.py
      - scripts/keyphrases/paper/article.txt
    outputs:
      - ${vars.results}/paper/keyphrases-article.md

  - name: paper-keyphrases-ablation
    help: "From the paper preset to the default"
    script:
      - python -m scripts.keyphrases.paper ablation ${vars.work} ${vars.results}
    deps:
      - ${vars.work}/keyphrases/parsed
      - scripts/keyphrases/paper/__main__.py
      - scripts/keyphrases/paper/models.py
    outputs:
      - ${vars.results}/paper/keyphrases-ablation.md
      - ${vars.results}/paper/keyphrases-ablation.png

assets:
  - dest: assets/corpora/banking77/test.csv
    url: https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/test.csv
    checksum: "8dcd9dc31b686c75ec1f24bf23c140cb"
  - dest: assets/corpora/banking77/train.csv
    url: https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/train.csv
    checksum: "cec64185f4197906aabce0781ef9a19b"
  - dest: assets/corpora/inspec/Hulth2003.tar.gz
    url: https://raw.githubusercontent.com/boudinfl/hulth-2003-pre/9c42c1bceb85f0a6d2f7f75badbea8c278ba2768/src/Hulth2003.tar.gz
    checksum: "54f5b3f033d856474f41b7ae1b37add4"
  - dest: assets/corpora/semeval2017/SemEval2017.zip
    url: https://raw.githubusercontent.com/LIAAD/KeywordExtractor-Datasets/8cd1e18ab750143e2075457ef5e0481754e3e966/datasets/SemEval2017.zip
    checksum: "d96d14535fe545617a37cf06beaf75f9"
  - dest: assets/corpora/sttm/GoogleNews.txt
    url: https://raw.githubusercontent.com/qiang2100/STTM/5573ed45095c162591f5d82e58e60bb8fd93ed08/dataset/GoogleNews.txt
    checksum: "a2d6b50c237784ed8dfc80f6af3bcaeb"
  - dest: assets/corpora/sttm/GoogleNews_LABEL.txt
    url: https://raw.githubusercontent.com/qiang2100/STTM/5573ed45095c162591f5d82e58e60bb8fd93ed08/dataset/GoogleNews_LABEL.txt
    checksum: "4a27b83f5fb5421807d5c053bb78ef40"
  - dest: assets/corpora/sttm/Pascal_Flickr.txt
    url: https://raw.githubusercontent.com/qiang2100/STTM/5573ed45095c162591f5d82e58e60bb8fd93ed08/dataset/Pascal_Flickr.txt
    checksum: "57cb496d05a7a8c12e86a720cefe4e3f"
  - dest: assets/corpora/sttm/Pascal_Flickr_LABEL.txt
    url: https://raw.githubusercontent.com/qiang2100/STTM/5573ed45095c162591f5d82e58e60bb8fd93ed08/dataset/Pascal_Flickr_LABEL.txt
    checksum: "e74f71443b0d893864125b479d1a9b43"
  - dest: assets/corpora/sttm/SearchSnippets.txt
    url: https://raw.githubusercontent.com/qiang2100/STTM/5573ed45095c162591f5d82e58e60bb8fd93ed08/dataset/SearchSnippets.txt
    checksum: "73f0f494634c07884af73c76d2ad6d7d"
  - dest: assets/corpora/sttm/SearchSnippets_label.txt
    url: https://raw.githubusercontent.com/qiang2100/STTM/5573ed45095c162591f5d82e58e60bb8fd93ed08/dataset/SearchSnippets_label.txt
    checksum: "e10fabdc9ca5b54bdd53625fa5ee7810"
  - dest: assets/corpora/sttm/Tweet.txt
    url: https://raw.githubusercontent.com/qiang2100/STTM/5573ed45095c162591f5d82e58e60bb8fd93ed08/dataset/Tweet.txt
    checksum: "3e71aaa0ec15fe7e9d732bd8191479cd"
  - dest: assets/corpora/sttm/Tweet_LABEL.txt
    url: https://raw.githubusercontent.com/qiang2100/STTM/5573ed45095c162591f5d82e58e60bb8fd93ed08/dataset/Tweet_LABEL.txt
    checksum: "c4bcb3f267f2f85a1892a9933d27068f"
  - dest: assets/corpora/www/www.zip
    url: https://raw.githubusercontent.com/LIAAD/KeywordExtractor-Datasets/8cd1e18ab750143e2075457ef5e0481754e3e966/datasets/www.zip
    checksum: "f7807bb4b79e431808b09dd8603d5f32"
