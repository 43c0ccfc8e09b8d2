function seed_generators(seed)
  % Each has a state of its own, and equal states would make their draws depend on each other.
  rand("state", [seed; 1]);
  randn("state", [seed; 2]);
  rande("state", [seed; 3]);
  randg("state", [seed; 4]);
  randp("state", [seed; 5]);
end
