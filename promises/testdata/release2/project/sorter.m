function r = sorter(X, Y, blocks, rounds)
  % name: octet
  % summary: Sorts Y and the fitted values within blocks
  % param rounds = 20
  if isempty(blocks)
    blocks = ones(size(X, 1), 1);
  end
  r.permutation = 1:size(X, 1);
  [~, by_y] = sortrows([blocks(:), Y]);
  for k = 1:rounds
    r.coefficients = X(r.permutation, :) \ Y;
    [~, r.permutation(by_y)] = sortrows([blocks(:), X * r.coefficients]);
  end
  r.iterations = rounds;
end
