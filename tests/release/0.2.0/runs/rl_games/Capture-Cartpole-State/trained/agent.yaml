max_iterations: 2
save_interval: 25
params:
  network:
    separate: true
    mlp:
      units:
      - 4
      activation: elu
    cnn:
      filters:
      - 8
      - 16
      activation: elu
  config:
    horizon_length: 4
    mini_epochs: 1
    minibatch_size: 0
    learning_rate: 0.001
    lr_schedule: identity
    kl_threshold: 0.01
    gamma: 0.99
    tau: 0.95
    e_clip: 0.2
    clip_value: false
    truncate_grads: true
    grad_norm: 1.0
    entropy_coef: 0.0
    critic_coef: 2.0
    bounds_loss_coef: 0.0001
    normalize_input: true
    normalize_value: true
    normalize_advantage: true
    value_bootstrap: true
    mixed_precision: false
