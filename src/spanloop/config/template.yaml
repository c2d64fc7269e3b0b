# A spanloop campaign. Paths are relative to this file; only `pool` is required.
name: $name

# The questions to choose from: $counts.
pool: $pool

# Labelled questions to measure on. Without them, a test set is labelled first and counts as cost.
$test
holdout:
  # auto: test documents, or else test passages, leave the pool.
  # question: future questions are about known passages.
  by: $by

# Further labelled sets that are never trained on, to see how the model travels.
# unseen:
#   news: news.csv

model:
  name: $model  # Any Hugging Face encoder, or a folder.
  device: auto

sampling:
  strategy: default  # That is random. Or learnable, entropy, margin, difficulty, context.
  # batch: 100  # Questions a round, or a share of the pool such as 1.5%. Left out, batches fit the budget.

labels:
  source: $source  # oracle: the pool's own answers. queue or label-studio: people.
  # cost_per_label: 0.30  # Your price. Without one, cost reads "not priced".
  # cost_per_hour: 25
  # currency: USD
  # existing: $existing  # Labels that you own already.

stop:
  max_labels: $max_labels  # Your budget, test labels included.
  # max_cost: 500
  # target_f1: 80
  min_gain: 0.2  # Stop once 100 more labels are forecast to add fewer F1 points.
