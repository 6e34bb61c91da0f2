title: spacy-shorttext
description: Topics and keyphrases for short texts, with the benchmarks and both papers' experiments.

vars:
  corpora: assets/corpora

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
