# Five rounds on SQuAD with a small model, for a CPU. docs/results.md has the curve.
# examples/data is the folder of public data that docs/development.md describes.
name: squad-minilm
pool: data/squad-train-part.json.gz
test: {path: data/squad-dev.json.gz, limit: 1000}
unseen:
  amazon: {path: data/amazon.json.gz, limit: 300}
  natural-questions: {path: data/natural-questions.jsonl.gz, limit: 300}
model: {name: cross-encoder/ms-marco-MiniLM-L6-v2}
sampling: {strategy: entropy, batch: 200}
labels: {cost_per_label: 0.30}
stop: {max_labels: 1000}
