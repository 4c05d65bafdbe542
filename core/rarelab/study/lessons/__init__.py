"""What each lesson computes, with the sentences that say what it shows."""
