name: stored
pool: pool.jsonl
test: test.jsonl
tracking: off
model: {name: no-model, retrain: restart}
sampling: {strategy: random, batch: 2}
labels: {source: queue, cost_per_label: 0.30, cost_per_hour: 20, overlap: 50%}
stop: {max_labels: 10}
