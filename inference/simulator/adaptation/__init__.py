"""The paper's last step: real commentary, made to fit a simulated match."""
