% Run this from its own folder: octave-cli --no-history test_NAME.m
randn('state', 1);
X = randn(100, 5);
B = randn(5, 8);
permutation = [2, 3, 1, 4:100];
answer = NAME(X, X(permutation, :) * B, 3);
assert(isequal(answer.permutation, permutation));
assert(norm(answer.coefficients - B) < 1e-8);
disp('ok');
