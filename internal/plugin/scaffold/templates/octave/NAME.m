function r = NAME(X, Y, rounds)
  % An estimator for compare. Replace its body with your own method.
  %
  % X is n by p and Y is n by m. permutation(i) is the row of X that row i of Y belongs to.
  % An argument with a param line is a parameter: PLUGIN:rounds=5. Add an argument named
  % seed for your own randomness, or B, permutation, sigma or h to be told that truth.
  %
  % summary: Least squares and greedy matching, in turn
  % param rounds = 3
  r.permutation = 1:size(X, 1);
  r.coefficients = X \ Y;
  for k = 1:rounds
    r.permutation = match_greedily(Y, X * r.coefficients);
    r.coefficients = X(r.permutation, :) \ Y;
  end
end

function permutation = match_greedily(Y, fitted)
  % Gives each row of Y the nearest free row of fitted, the closest pairs first.
  distances = sum(Y .^ 2, 2) + sum(fitted .^ 2, 2)' - 2 * Y * fitted';
  permutation = zeros(1, size(Y, 1));
  [~, closest_first] = sort(min(distances, [], 2));
  for i = closest_first'
    [~, permutation(i)] = min(distances(i, :));
    distances(:, permutation(i)) = Inf;
  end
end
