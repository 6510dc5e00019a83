headway_library(headway_hub PUBLIC headway_base PRIVATE CURL::libcurl OpenSSL::Crypto)
