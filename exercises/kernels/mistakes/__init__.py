"""Wrong answers that students give. Each must be caught, and is named when an answer matches it."""
