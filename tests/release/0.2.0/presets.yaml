nightly:
  files: [export.hdf5]
  threshold: 0.5
  max-lines: 5
  no_output: true
  strict: true
custom:
  fields: {state: obs, reward: rew}
  bgr: true
