"""The `trainwell` command. No lesson imports it."""
