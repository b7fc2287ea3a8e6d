max_iterations: 2
save_interval: 25
num_steps_per_env: 4
actor:
  hidden_dims:
  - 4
  activation: elu
  obs_normalization: true
  cnn_cfg:
    output_channels:
    - 8
    - 16
    kernel_size:
    - 4
    - 3
    stride:
    - 4
    - 2
    norm: layer
  distribution_cfg:
    init_std: 0.6
    std_type: log
critic:
  hidden_dims:
  - 4
  activation: elu
  obs_normalization: true
  cnn_cfg:
    output_channels:
    - 8
    - 16
    kernel_size:
    - 4
    - 3
    stride:
    - 4
    - 2
    norm: layer
algorithm:
  num_learning_epochs: 1
  num_mini_batches: 4
  learning_rate: 0.001
  schedule: fixed
  desired_kl: 0.01
  gamma: 0.99
  lam: 0.95
  clip_param: 0.2
  use_clipped_value_loss: false
  max_grad_norm: 1.0
  entropy_coef: 0.0
  value_loss_coef: 1.0
  normalize_advantage_per_mini_batch: false
