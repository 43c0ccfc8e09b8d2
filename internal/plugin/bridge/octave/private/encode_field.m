function bytes = encode_field(name, value)
  % Encodes text, or real numbers of any class and storage, as internal/pipe describes.
  TEXT = 0;
  FLOAT = 1;
  if ischar(value)
    value = cellstr(value);
  end
  if iscellstr(value)
    texts = cell(1, numel(value));
    for i = 1:numel(value)
      texts{i} = encode_text(value{i});
    end
    bytes = [encode_text(name), encode_sizes([TEXT, 1, numel(value)]), texts{:}];
    return
  end
  if !isnumeric(value) && !islogical(value)
    error("unshuffle:plain", "%s must be real numbers or text, not a %s", name, class(value));
  end
  if iscomplex(value) && any(imag(value(:)) != 0)
    error("unshuffle:plain", "%s must be real numbers, not complex ones", name);
  end
  value = real(double(full(value)));
  dims = size(value);
  % Rows and columns are both plain vectors.
  if isvector(value)
    dims = numel(value);
  end
  by_rows = permute(value, ndims(value):-1:1);
  bytes = [encode_text(name), encode_sizes([FLOAT, numel(dims), dims]), typecast(by_rows(:).', "uint8")];
end

function bytes = encode_sizes(sizes)
  bytes = typecast(int32(sizes), "uint8");
end

function bytes = encode_text(text)
  bytes = [encode_sizes(numel(text)), typecast(text(:).', "uint8")];
end
