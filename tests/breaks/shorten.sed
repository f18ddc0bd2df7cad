# Leaves the name and the sentences of a validation message, and drops its handles and counters.
s/^validation: //
s/Validation Error: \[ [^]]* \] .*MessageID = 0x[0-9a-f]+ \| //
s/ 0x[0-9a-f]+(\[\])?//g
s/(VkBuffer|VkImage)\[[^]]*\]/\1/g
s/, (seq_no|reset_no|submit|batch|batch_tag|(read|write)_barriers|queue|command_buffer): [^,)]*//g
s/ for entry [0-9]+,/ for/
s/ \(subresource: [^)]*\)//
s/(binding #[0-9]+) index 0/\1/
