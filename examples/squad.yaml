# The protocol of Kratzwald et al. 2020 on SQuAD. It needs the Hugging Face Hub, and wants a GPU:
#
#     spanloop run --config examples/squad.yaml
name: squad
pool: hf://rajpurkar/squad/train
test: hf://rajpurkar/squad/validation

# The paper also tests on NewsQA, HotpotQA and TriviaQA. Bring them in MRQA format:
# unseen:
#   newsqa: NewsQA.jsonl.gz
#   hotpotqa: HotpotQA.jsonl.gz
#   triviaqa: TriviaQA-web.jsonl.gz

model:
  name: google-bert/bert-base-uncased
  retrain: restart  # Every round trains on all labels, from the start.

sampling:
  strategy: entropy
  batch: 1.5%
  candidates: all

labels:
  source: oracle

# The paper labels the whole pool and finds saturation in hindsight. Here the forecast stops the campaign;
# to go on to the end, set saturation to off.
stop:
  saturation: 0.995
