max_iterations: 2
save_interval: 25
n_steps: 4
n_epochs: 1
batch_size: 128
learning_rate: 0.001
gamma: 0.99
gae_lambda: 0.95
clip_range: 0.2
clip_range_vf: null
max_grad_norm: 1.0
ent_coef: 0.0
vf_coef: 0.5
target_kl: null
normalize_advantage: true
policy_kwargs:
  net_arch:
  - 4
  log_std_init: -0.5
  ortho_init: true
