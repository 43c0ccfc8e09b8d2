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
