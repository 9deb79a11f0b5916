state: ./data/state
namespaces:
  # One memory a customer. Nothing is kept about them until they agree.
  "{id}": { memory: "./data/customers/{id}/memories", startPaused: true }
