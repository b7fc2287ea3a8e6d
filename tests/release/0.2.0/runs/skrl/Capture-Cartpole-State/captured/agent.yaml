max_iterations: 2
save_interval: 25
models:
  layers:
  - 4
  convolutions:
  - 8
  initial_log_std: -0.7
agent:
  rollouts: 4
  learning_epochs: 1
  mini_batches: 4
  learning_rate: 0.001
  discount_factor: 0.99
  gae_lambda: 0.95
  ratio_clip: 0.2
  value_clip: 0.0
  grad_norm_clip: 1.0
  entropy_loss_scale: 0.0
  value_loss_scale: 1.0
  kl_threshold: 0.0
  time_limit_bootstrap: true
  mixed_precision: false
