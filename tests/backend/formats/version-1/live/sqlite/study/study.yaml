name: live-sqlite
texts: texts.csv
seeds: seeds.csv
scheme:
- class 1
- class 2
- class 3
- class 4
annotators:
- annotator-1@example.com
- annotator-2@example.com
labels_per_text: 2
blind: 0.2
backend: http://127.0.0.1:9093
