function write_message(fields)
  % Writes a response from a cell array of encoded fields.
  pipe = fopen("/dev/fd/4", "w", "ieee-le");
  fwrite(pipe, numel(fields), "int32");
  fwrite(pipe, [fields{:}], "uint8");
  fclose(pipe);
end
