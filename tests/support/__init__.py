"""What the tests share: data, generators and oracles."""
