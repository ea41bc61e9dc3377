use_default_settings: true
search:
  formats: [html, json]
server:
  # It would allow four JSON requests an hour. The instance has no published port.
  limiter: false
