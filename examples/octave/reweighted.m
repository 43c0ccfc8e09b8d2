function r = reweighted(X, Y, rounds, tolerance)
  % Fits B with little weight on the rows that look moved, then links the closest pairs first.
  %
  %   compare --estimators onestep,examples/octave/reweighted.m
  %
  % summary: Least absolute residuals by reweighting, then greedy matching
  % param rounds = 50
  % param tolerance = 1e-4   % the relative change in B at which to stop
  B = X \ Y;
  for k = 1:rounds
    residuals = sqrt(sum((Y - X * B) .^ 2, 2));
    % The floor keeps a row that fits exactly from taking all the weight.
    scale = 1 ./ sqrt(max(residuals, 1e-6 * mean(residuals) + eps));
    previous = B;
    B = (scale .* X) \ (scale .* Y);
    r.iterations = k;
    r.converged = norm(B - previous, 'fro') <= tolerance * norm(B, 'fro');
    if r.converged
      break
    end
  end
  r.permutation = match_greedily(Y, X * B);
  r.coefficients = X(r.permutation, :) \ Y;
end
