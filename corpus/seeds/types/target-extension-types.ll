; Target extension types with type and integer parameters, and their zero value.
@event = global target("spirv.Event") zeroinitializer
declare target("bare") @make(target("spirv.Image", float, 1, 0, 4294967295), target("nest", target("bare"), { i8 }))
define target("aarch64.svcount") @count() {
  ret target("aarch64.svcount") poison
}
