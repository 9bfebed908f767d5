// Sets aside the including program's macros (windows.h's, Qt's) and a warning that signed indices
// raise at every subscript, until restore_user_settings.inl.
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("slots")
#undef min
#undef max
#undef slots
#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
#endif
