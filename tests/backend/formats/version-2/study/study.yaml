annotators:
- annotator-1@example.com
- annotator-2@example.com
backend: http://127.0.0.1:38947
blind: 0.25
gold_column: label
name: live
seeds: seeds.csv
texts: texts.csv
