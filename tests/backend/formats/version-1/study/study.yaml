name: stored
texts: texts.csv
annotators: [first@example.com, second@example.com]
blind: 0.3
