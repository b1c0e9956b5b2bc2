// Puts the module together.
#include "native.h"

static bool add_members(PyObject *module) {
  PyMethodDef *const tables[] = {engine_functions, setup_functions,  document_functions,
                                 edit_functions,   output_functions, image_functions,
                                 canvas_functions};
  for (size_t i = 0; i < sizeof tables / sizeof(PyMethodDef *); i++)
    if (PyModule_AddFunctions(module, tables[i]) < 0)
      return false;
  PyObject *type = pixel_buffer_type();
  const bool added = type && PyObject_SetAttrString(module, "PixelBuffer", type) == 0;
  Py_DecRef(type);
  return added && PyModule_AddStringConstant(module, "version", skr_version()) == 0;
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
  static PyModuleDef definition = {
      .m_base = PyModuleDef_HEAD_INIT, .m_name = "skrender._native", .m_size = -1};
  engine_init();
  PyObject *module = PyModule_Create(&definition);
  return handle_finish(module, module && add_members(module));
}
