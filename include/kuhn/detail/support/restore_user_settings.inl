// Undoes hide_user_settings.inl.
#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif
#pragma pop_macro("slots")
#pragma pop_macro("max")
#pragma pop_macro("min")
