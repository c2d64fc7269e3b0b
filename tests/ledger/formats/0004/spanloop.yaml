name: stored
pool: pool.jsonl
holdout: {size: 8}
tracking: off
model: {name: start}
sampling: {strategy: entropy, batch: 10}
labels: {source: queue, cost_per_label: 0.30, cost_per_hour: 20, overlap: 20%}
stop: {max_labels: 60}
